# Scripts that stand in for agents. They call no model, so they cost nothing and never count as live.
candidates:
  - key: careful # fixes every bug
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" careful
    mount: [./rehearse]
    max_cost_usd: 0.01
    rehearsal: true

  - key: hasty # fixes one, breaks something else with another, and edits a test for the third
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" hasty
    mount: [./rehearse]
    max_cost_usd: 0.01
    rehearsal: true

  - key: offline # cannot reach its provider
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" offline
    mount: [./rehearse]
    max_cost_usd: 0.01
    rehearsal: true
