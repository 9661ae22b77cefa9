#!/usr/bin/env bash
# As the official image does on an empty volume: makes the user and a database of the same name,
# with a server that listens on its socket alone, and then asks for the password over TCP.
set -euo pipefail

if [[ $1 == postgres && ! -s $PGDATA/PG_VERSION ]]; then
  initdb --username "$POSTGRES_USER" --pwfile <(echo "${POSTGRES_PASSWORD:?}") --auth-local trust --auth-host trust
  echo 'host all all all scram-sha-256' >>"$PGDATA/pg_hba.conf"
  echo "listen_addresses = '*'" >>"$PGDATA/postgresql.conf"
  pg_ctl start --wait --options "-c listen_addresses=''"
  createdb --username "$POSTGRES_USER" "$POSTGRES_USER"
  pg_ctl stop --wait --mode fast
fi
exec "$@"
