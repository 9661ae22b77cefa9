# shellcheck shell=bash
# Installs what the checks need, beyond Rust and a C compiler.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_tools FOLDER: Debian's packages, and buf from conda-forge into FOLDER.
install_tools() {
  local tool missing=()
  for tool in curl jq python3 redis-server shellcheck; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)
  if ((${#missing[@]})); then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
  fi

  cargo fmt --version >/dev/null || rustup component add rustfmt
  cargo clippy --version >/dev/null || rustup component add clippy
  if ! command -v buf >/dev/null; then
    command -v micromamba >/dev/null || { echo "Install buf, or micromamba to fetch it with." >&2; return 1; }
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge buf
  fi
}
