# shellcheck shell=bash
# Throw-away servers on free ports of the loopback. They are stopped when the shell exits.

scratch=$(mktemp -d)
chmod 755 "$scratch"
started=()
gateway=

# PostgreSQL refuses to run as root.
postgres_tool() {
  local tools=(/usr/lib/postgresql/*/bin/"$1")
  if ((EUID == 0)); then
    (cd / && runuser -u postgres -- "${tools[-1]}" "${@:2}")
  else
    "${tools[-1]}" "${@:2}"
  fi
}

stop_servers() {
  ((${#started[@]} == 0)) || { kill "${started[@]}" && wait; } || true
  [[ ! -f $scratch/postgres/postmaster.pid ]] || postgres_tool pg_ctl stop -s -m immediate -D "$scratch/postgres"
  rm -rf "$scratch"
}
trap stop_servers EXIT

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# eventually COMMAND...: tries it for 30 seconds.
eventually() {
  for _ in $(seq 300); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.1
  done
  "$@"
}

start_postgres() {
  local port data=$scratch/postgres
  port=$(free_port)
  mkdir "$data"
  ((EUID != 0)) || chown postgres "$data"
  postgres_tool initdb --auth trust --username postgres --encoding UTF8 -D "$data" >/dev/null
  postgres_tool pg_ctl start -s -w -D "$data" -l "$data/log" -o "-h 127.0.0.1 -p $port -k $data -N 300"
  export TEST_POSTGRES_URL=postgres://postgres@127.0.0.1:$port/postgres
}

start_redis() {
  local port
  port=$(free_port)
  redis-server --bind 127.0.0.1 --port "$port" --save '' --dir "$scratch" >"$scratch/redis.log" &
  started+=($!)
  eventually redis-cli -p "$port" ping
  export TEST_REDIS_URL=redis://127.0.0.1:$port
}

# start_six_services BINARY: sets $gateway to its URL, and LOREMESH_KEY to its admin's key.
start_six_services() {
  LOREMESH_KEY=$(openssl rand -hex 24)
  export LOREMESH_KEY
  local service url settings=(
    "LOREMESH_DATABASE__URL=$TEST_POSTGRES_URL"
    "LOREMESH_REDIS__URL=$TEST_REDIS_URL"
    "LOREMESH_MESH__SECRET=$(openssl rand -hex 24)"
    "LOREMESH_KEYS__ADMIN=$LOREMESH_KEY"
    LOREMESH_LIMITS__CALLS_PER_SECOND=0
  )
  for service in catalog rules story world game gateway; do
    env "${settings[@]}" "$1" serve "$service" --listen 127.0.0.1:0 >"$scratch/$service" &
    started+=($!)
    eventually grep -q 'http://' "$scratch/$service"
    url=$(grep -o 'http://.*' "$scratch/$service")
    settings+=("LOREMESH_PEERS__${service^^}=$url")
  done
  gateway=$url
  eventually curl -fsS "$gateway/readyz"
}
