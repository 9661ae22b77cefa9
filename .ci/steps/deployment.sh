#!/usr/bin/env bash
# The chart, the Compose file and the alerts, as far as they can be tested without Docker.
set -euo pipefail

pytest tests/cluster --ignore=tests/cluster/compose --quiet "--binary=$1"
