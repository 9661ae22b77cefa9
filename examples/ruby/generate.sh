#!/usr/bin/env bash
# generate.sh FOLDER: writes the Ruby client into FOLDER.
set -euo pipefail
protos=$(dirname "$0")/../../proto
mkdir -p "$1"
grpc_tools_ruby_protoc -I "$protos" --ruby_out="$1" --grpc_out="$1" "$protos"/loremesh/*/v1/*.proto
