# Makes the image that the container tests use, from Debian's packages and this machine's Node.
# It is kept in a store of its own, apart from the user's images. Sourced by .ci/tools.sh.
store=$PWD/.tools/containers
mkdir -p "$store"
cat > "$store/storage.conf" <<CONF
[storage]
driver = "overlay"
graphroot = "$store/images"
runroot = "$store/run"
CONF

in_store() { CONTAINERS_STORAGE_CONF=$store/storage.conf podman "$@"; }

if ! in_store image exists localhost/bakeoff-test; then
  root=$(mktemp -d)
  node_home=$(node -p 'path.resolve(process.execPath, "../..")')
  as_root debootstrap --variant=minbase --include=git,ca-certificates,procps,curl bookworm "$root" >/dev/null
  tar -C "$node_home" -c bin/node bin/npm bin/npx lib/node_modules/npm | as_root tar -C "$root/usr/local" -x
  as_root tar -C "$root" --exclude=./var/cache/apt --exclude='./dev/*' -c . |
    in_store import --quiet --change 'ENV PATH=/usr/local/bin:/usr/bin:/bin' - localhost/bakeoff-test >/dev/null
  as_root rm -rf "$root"
fi
