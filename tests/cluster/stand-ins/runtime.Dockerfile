# What a distroless image holds: glibc, libgcc, CA certificates and one user. No shell.
ARG DEBIAN
FROM ${DEBIAN} AS debian
RUN apt-get install -y --no-install-recommends ca-certificates \
 && mkdir -p /out/etc && mkdir -m 1777 /out/tmp \
 && dpkg --listfiles libc6 libgcc-s1 | grep -E '\.so(\.[0-9]+)*$' | grep -v /gconv/ | xargs cp --parents --dereference --target-directory /out \
 && cp --parents /etc/ssl/certs/ca-certificates.crt /etc/nsswitch.conf /out \
 && echo 'nonroot:x:65532:65532::/home/nonroot:/sbin/nologin' >/out/etc/passwd

FROM scratch
COPY --from=debian /out /
ENV PATH=/usr/local/bin:/usr/bin:/bin
