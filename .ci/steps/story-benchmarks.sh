#!/usr/bin/env bash
# The story's benchmarks check their own results, so an unoptimised run shows that they still work.
set -euo pipefail

bench=(--locked -p loremesh-story-bench --features ink)
cargo clippy "${bench[@]}" -- -D warnings
cargo run "${bench[@]}" --bin against-ink
cargo run "${bench[@]}" --bin at-the-limits
