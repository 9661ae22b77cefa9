# BUILD_IMAGE needs Rust and a C compiler, or only a shell when BINARY is given.
# RUNTIME_IMAGE needs glibc no older than BUILD_IMAGE's, libgcc and CA certificates.
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${BUILD_IMAGE} AS build
ARG PROFILE=release
# A binary under dist/ to take instead of compiling one.
ARG BINARY=
WORKDIR /source
COPY . .
RUN set -eu; \
    if [ -n "$BINARY" ]; then \
      install -D "$BINARY" /out/bin/loremesh; \
    else \
      cargo install --locked --path . --profile "$PROFILE" --root /out --target-dir /tmp/target; \
      rm -rf /tmp/target; \
    fi; \
    /out/bin/loremesh --version; \
    mkdir /out/empty

FROM ${RUNTIME_IMAGE}
LABEL org.opencontainers.image.title="Loremesh" \
      org.opencontainers.image.description="The back end for a Game Master" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY LICENSE NOTICE /usr/share/doc/loremesh/
# A new volume takes its owner from the folder that it covers.
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /secrets
COPY --from=build /out/bin/loremesh /usr/local/bin/loremesh
# By number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /data
ENV LOREMESH_LISTEN=0.0.0.0:7420
EXPOSE 7420
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["loremesh", "health"]
ENTRYPOINT ["loremesh"]
CMD ["serve"]
