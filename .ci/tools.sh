# Installs the programs that the tests use. Sourced by .ci/run.
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

if ! command -v micromamba >/dev/null; then
  echo 'Some test tools come from conda-forge. Put micromamba on PATH, then run .ci/run again.' >&2
  exit 1
fi

missing=()
want() { command -v "$1" >/dev/null || missing+=("${2:-$1}"); }
want bwrap bubblewrap
want git
want make
want redis-server
compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || missing+=(postgresql)
want /usr/sbin/mariadbd mariadb-server-core
want mariadb mariadb-client-core
want nsenter util-linux
want curl
want openssl
want zstd
want setsid util-linux
want pgrep procps
want /usr/bin/time time
want gcc build-essential
want g++
want cmake
want ninja ninja-build
[ -d /usr/include/gtest ] || missing+=(libgtest-dev)
[ -d /usr/include/catch2 ] || missing+=(catch2)
want go golang
want cargo
want mvn maven
want jar default-jdk-headless
want bundle ruby-bundler
want rake
want rspec ruby-rspec
gem list --installed --exact railties >/dev/null 2>&1 || missing+=(ruby-railties)
gem list --installed --exact activerecord >/dev/null 2>&1 || missing+=(ruby-activerecord)
gem list --installed --exact pg >/dev/null 2>&1 || missing+=(ruby-pg)
want phpunit
want tmux
want chromium
want podman
want runc
want debootstrap

# Debian's Python comes without venv's installer, and without the headers that an extension needs.
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
headers=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null || true)
[ -f "$headers/Python.h" ] || missing+=(python3-dev)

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

# Its test runner takes arguments differently from Node 20's.
from_conda node22 nodejs=22
from_conda gradle gradle

# Servers that Debian lacks.
from_conda mysql mysql-server=8.4 mysql-client=8.4
from_conda mongodb mongodb=7.0

# They check what "bakeoff export" writes.
from_conda harbor python=3.12 uv
.tools/harbor/bin/uv pip install --quiet --python .tools/harbor/bin/python 'harbor==0.26.*' 'swebench==5.0.*'

wait $making_image
