# shellcheck shell=bash
# Installs what the checks need, beyond Rust and a C compiler.

# Outside the checkout, so that a fresh clone installs and compiles nothing twice.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/loremesh-ci
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
export PATH=$cache/python/bin:$cache/conda/bin:$cache/prometheus/usr/bin:$PATH

debian_packages=(binutils chromium curl debootstrap jq libprotobuf-dev openssl postgresql python3-venv redis-server
  rubocop ruby-grpc ruby-grpc-tools shellcheck)
conda_packages=(biome=2.4 buf cargo-deny=0.19 docker-compose etcd grpcurl kubernetes-client=1.34 kubernetes-helm
  kubernetes-server=1.34 typescript=5.9)

# step COMMAND...: runs it under a heading that says how long the script has run.
step() {
  printf '\n== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"
  "$@"
}

# tracked PATTERN...: the repository's files that match, new ones too.
tracked() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_from_debian() {
  local package missing=()
  for package in "${debian_packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || [[ ! -d $cache/prometheus ]] || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  # Unpacked, since installing it would start a server.
  (cd "$cache" && apt-get download -qq prometheus && dpkg -x prometheus_*.deb prometheus && rm prometheus_*.deb)
}

install_from_conda_forge() {
  [[ $(cat "$cache/conda/installed" 2>/dev/null) != "${conda_packages[*]}" ]] || return 0
  command -v micromamba >/dev/null || { echo "Install micromamba, which fetches: ${conda_packages[*]}" >&2; return 1; }
  rm -rf "$cache/conda"
  micromamba create --yes --quiet --prefix "$cache/conda" --channel conda-forge "${conda_packages[@]}"
  echo "${conda_packages[*]}" >"$cache/conda/installed"
}

install_from_pypi() {
  local file lists=()
  for file in $(tracked '*requirements.txt'); do lists+=(--requirement "$file"); done
  [[ -x $cache/python/bin/pip ]] || /usr/bin/python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet mypy ruff "${lists[@]}"
}

install_tools() {
  mkdir -p "$cache"
  install_from_debian
  install_from_conda_forge
  install_from_pypi
}
