#!/usr/bin/env bash
# The JSON Schemas agree with `loremesh check`, in an independent validator, and bash completes the commands.
set -euo pipefail

pytest tests/schemas --quiet "--binary=$1"
