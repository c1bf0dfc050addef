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

# Its test runner takes arguments differently from Node 20's.
if [ ! -x .tools/node22/bin/node ]; then
  micromamba create -y -q -p "$PWD/.tools/node22" -c conda-forge nodejs=22 >/dev/null
fi

# It checks the workflow in docs/ci.md.
if [ ! -x .tools/actionlint/bin/actionlint ]; then
  micromamba create -y -q -p "$PWD/.tools/actionlint" -c conda-forge actionlint >/dev/null
fi

if [ ! -x .tools/gradle/bin/gradle ]; then
  micromamba create -y -q -p "$PWD/.tools/gradle" -c conda-forge gradle >/dev/null
fi

# They check what "bakeoff export" writes.
if [ ! -x .tools/harbor/bin/harbor ]; then
  micromamba create -y -q -p "$PWD/.tools/harbor" -c conda-forge python=3.12 uv >/dev/null
  .tools/harbor/bin/uv pip install --quiet --python .tools/harbor/bin/python harbor swebench
fi

source .ci/image.sh
