#!/usr/bin/env bash
# Installs the package as the README says, outside the checkout, and runs the demo from there.
set -euo pipefail
checkout=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

npm install --global --prefix "$folder/global" "./$(npm pack --silent "$checkout")"
global/bin/bakeoff demo 2>/dev/null
test -s bakeoff-demo/.artifacts/external-bakeoff/report/report.md
