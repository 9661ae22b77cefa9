#!/usr/bin/env bash
# The API as others use it: it breaks no released client, its reference is current, and the examples play.
set -euo pipefail

if release=$(git describe --tags --match 'v*' --abbrev=0 2>/dev/null); then
  buf breaking proto --against "$(git rev-parse --git-common-dir)#format=git,tag=$release,subdir=proto"
else
  echo "No commit is tagged as a release (v*), so there is no API to break."
fi
proto/reference.py --check

biome ci --error-on-warnings --indent-style=space --line-width=120 examples/javascript
# conda-forge's launcher finds the compiler by this variable.
CONDA_PREFIX=$(dirname "$(dirname "$(command -v tsc)")") tsc --project examples/javascript
rubocop --cache false --config examples/ruby/.rubocop.yml examples/ruby/play.rb
pytest tests/clients --quiet "--binary=$1"
