# Installs the programs that the tests use. Sourced by .ci/run.
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

missing=()
want() { command -v "$1" >/dev/null || missing+=("${2:-$1}"); }
want bwrap bubblewrap
want git
want make
want redis-server
want curl
want openssl
want pgrep procps
want /usr/bin/time time
want python3 python3-venv
want go golang
want cargo
want mvn maven
want tmux
want chromium
want podman
want runc
want debootstrap

if [ ${#missing[@]} -gt 0 ]; then
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

from_conda() {
  local name=$1
  shift
  [ -d ".tools/$name/bin" ] || micromamba create -y -q -p "$PWD/.tools/$name" -c conda-forge "$@" >/dev/null
}

source .ci/image.sh &
making_image=$!

# It checks the workflow in docs/ci.md.
from_conda actionlint actionlint

wait $making_image
