#!/usr/bin/env bash
# The web table: its lint, its types against the protos, and a browser playing at it.
set -euo pipefail

proto/typescript.py --check
(cd services/gateway && biome ci --error-on-warnings .)
# conda-forge's launcher finds the compiler by this variable.
CONDA_PREFIX=$(dirname "$(dirname "$(command -v tsc)")") tsc --project services/gateway
pytest tests/web --quiet "--binary=$1"
