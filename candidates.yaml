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
    model: claude-sonnet-5-5
    max_cost_usd: 3

  - key: gpt
    agent: codex
    model: gpt-6.1-sol
    effort: medium
    max_cost_usd: 3

  - key: gemini
    agent: gemini
    model: gemini-3.1-pro-preview
    max_cost_usd: 3

  - key: opencode
    agent: opencode
    model: anthropic/claude-sonnet-5-5
    max_cost_usd: 3

  - key: kitsoki
    profile: codex-gpt54
    kitsoki_root: ../Kitsoki
