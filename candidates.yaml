candidates:
  # A script that fixes the demo's bugs. It costs nothing, and never counts as live.
  - key: careful
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" careful
    mount: [./projects/demo/rehearse]
    max_cost_usd: 0.01
    rehearsal: true
