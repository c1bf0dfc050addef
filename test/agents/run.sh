#!/usr/bin/env bash
# Tests the real agent CLIs. They are installed apart from the project, and run with an empty environment and a
# fresh HOME, in a network namespace that has only loopback.
set -euo pipefail
tools=$PWD/.tools/agents
pinned=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5)
if ! npm ls --prefix "$tools" "${pinned[@]}" >/dev/null 2>&1; then
  mkdir -p "$tools"
  npm install --prefix "$tools" --no-audit --no-fund --save-exact "${pinned[@]}"
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
env -i HOME="$home" CI="${CI:-}" PATH="$tools/node_modules/.bin:$(dirname "$(command -v node)"):/usr/bin:/bin" \
  bwrap --dev-bind / / --unshare-net node_modules/.bin/tsx --test --test-concurrency=2 --test-reporter=spec \
  "$@" test/agents/*.test.ts
