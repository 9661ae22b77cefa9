# This machine's Rust toolchain and downloaded crates, so that a build needs no network.
ARG DEBIAN
FROM ${DEBIAN}
RUN apt-get install -y --no-install-recommends gcc libc6-dev
COPY toolchain /usr/local/
COPY registry /usr/local/cargo/registry
ENV CARGO_HOME=/usr/local/cargo CARGO_NET_OFFLINE=true CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0
