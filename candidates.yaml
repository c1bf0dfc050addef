candidates:
  # A script that fixes the demo's bugs. It costs nothing, and never counts as live.
  - key: careful
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" careful
    mount: [./projects/demo/rehearse]
    max_cost_usd: 0.01
    rehearsal: true

  - key: sonnet
    agent: claude-code
    model: claude-sonnet-4-6
    max_cost_usd: 3

  - key: gpt
    agent: codex
    model: gpt-5.5
    effort: medium

  - key: gemini
    agent: gemini
    model: gemini-2.5-pro

  - key: opencode
    agent: opencode
    model: anthropic/claude-sonnet-4-6
    max_cost_usd: 3

  - key: kitsoki
    profile: codex-gpt54
    kitsoki_root: ../Kitsoki
