# Scripts that stand in for agents. They call no model, so they cost nothing and never count as live.
# The number after a script's name is the cost in USD that it pretends to have had.
candidates:
  - key: careful # fixes every bug
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" careful 0.42
    mount: [./rehearse]
    max_cost_usd: 1
    rehearsal: true

  - key: hasty # fixes one untidily, and goes wrong in another way on each of the rest
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" hasty 0.11
    mount: [./rehearse]
    max_cost_usd: 1
    rehearsal: true

  - key: offline # cannot reach its provider
    agent: command
    command: node "$BAKEOFF_MOUNT/agent.mjs" offline
    mount: [./rehearse]
    max_cost_usd: 0.01
    rehearsal: true

# Try hasty first, and pay for careful only where hasty's work looks wrong.
ladders:
  thrifty: [hasty, careful]
