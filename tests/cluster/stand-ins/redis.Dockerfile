# Debian's Redis. The official image is built with protected mode off, so that other hosts can connect.
ARG DEBIAN
FROM ${DEBIAN}
RUN apt-get install -y --no-install-recommends redis-server && install -d -o redis -g redis /data
WORKDIR /data
USER redis
ENTRYPOINT ["sh", "-c", "exec \"$@\" --protected-mode no", "--"]
CMD ["redis-server"]
