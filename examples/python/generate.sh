#!/usr/bin/env bash
# generate.sh FOLDER: writes the Python client, with its types, into FOLDER.
set -euo pipefail
protos=$(dirname "$0")/../../proto
mkdir -p "$1"
python3 -m grpc_tools.protoc -I "$protos" --python_out="$1" --grpc_python_out="$1" \
  --mypy_out=quiet:"$1" --mypy_grpc_out=quiet:"$1" "$protos"/loremesh/*/v1/*.proto
