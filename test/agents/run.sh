#!/usr/bin/env bash
# Tests the real agent CLIs. They are installed apart from the project, and run with an empty environment and a
# fresh HOME, in a network namespace that has only loopback.
set -euo pipefail
tools=$PWD/.tools/agents
install() {
  local prefix=$1
  shift
  npm ls --prefix "$prefix" "$@" >/dev/null 2>&1 && return
  mkdir -p "$prefix"
  npm install --prefix "$prefix" --no-audit --no-fund --loglevel error --save-exact "$@"
}
install "$tools" @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5
# OpenCode 2 has the same program name as 1, so the tests put this folder on PATH only where they need it.
install "$PWD/.tools/newer-agents" @opencode/cli@2.2.5 @earendil-works/pi-coding-agent@1.11.0 @github/copilot@1.0.102

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
env -i HOME="$home" CI="${CI:-}" PATH="$tools/node_modules/.bin:$(dirname "$(command -v node)"):/usr/bin:/bin" \
  bwrap --dev-bind / / --unshare-net node_modules/.bin/tsx --test --test-concurrency=2 --test-reporter=spec \
  "$@" test/agents/*.test.ts
