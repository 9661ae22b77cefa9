#!/usr/bin/env bash
# The fuzz targets still compile. Without libFuzzer itself, that takes no C++ compiler.
set -euo pipefail

# With the workspace's versions, the dependencies have mostly been checked already.
cp Cargo.lock fuzz/Cargo.lock
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features -- -D warnings
