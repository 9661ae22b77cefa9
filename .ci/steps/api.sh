#!/usr/bin/env bash
# The API as others use it: it breaks no released client, its reference is current, and the examples play.
set -euo pipefail

buf breaking proto --against proto/released.binpb
proto/reference.py --check

biome ci --error-on-warnings --indent-style=space --line-width=120 examples/javascript
# conda-forge's launcher finds the compiler by this variable.
CONDA_PREFIX=$(dirname "$(dirname "$(command -v tsc)")") tsc --project examples/javascript
rubocop --cache false --config examples/ruby/.rubocop.yml examples/ruby/play.rb
pytest tests/clients --quiet "--binary=$1"
