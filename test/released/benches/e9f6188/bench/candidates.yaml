candidates:
  - key: right
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo '{"cost_usd":0.25,"input_tokens":900,"output_tokens":90}' > "$BAKEOFF_USAGE_FILE"
    model: small
    effort: low
  - key: brings
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak
    mount:
      - tools
    files:
      AGENTS.md: rules.md
  - key: breaks
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; sed -i s/calc/other/ lib.js; rm test/name.test.js
  - key: wrong
    max_cost_usd: 1
    command: echo '// nothing' >> lib.js; echo '{"cost_usd":0.5,"input_tokens":900,"output_tokens":90}' > "$BAKEOFF_USAGE_FILE"
  - key: slow
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; sleep 60
    timeout: 2s
  - key: costly
    max_cost_usd: 1
    command: echo '{"cost_usd":2,"input_tokens":900,"output_tokens":90}' > "$BAKEOFF_USAGE_FILE"; sleep 60
  - key: offline
    max_cost_usd: 1
    command: echo "no login"; exit 75
  - key: changed
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak
    model: after
  - key: edited
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak
  - key: stopped
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo started; sleep 60
  - key: accepted
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo started; sleep 60
  - key: killed
    max_cost_usd: 1
    command: echo started; sleep 60
  - key: unscored
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak
  - key: noted
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak
  - key: untried
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak
  - key: writer
    max_cost_usd: 1
    command: printf "Sums are wrong\n\nTwo and three give minus one." > TICKET.md
  - key: noisy
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo "console.log('here');" >> lib.js
  - key: tested
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; cp OWN.js test/own.test.js
    files:
      OWN.js: own-test.txt
  - key: priced
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo '{"input_tokens":9000,"output_tokens":900}' > "$BAKEOFF_USAGE_FILE"
    model: large
    price:
      input: 3
      output: 15
    files:
      AGENTS.md: null
  - key: latin
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; printf '// caf\351\n' >> lib.js
  - key: installs
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; mkdir -p node_modules/extra; touch node_modules/extra/index.js
  - key: early
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo '{"cost_usd":0.75,"input_tokens":900,"output_tokens":90}' > "$BAKEOFF_USAGE_FILE"
  - key: late
    max_cost_usd: 1
    command: sed -i.bak 's/left - right/right + left/; s/value \* 2/value * 0.5/' lib.js && rm lib.js.bak; echo '{"cost_usd":0.75,"input_tokens":900,"output_tokens":90}' > "$BAKEOFF_USAGE_FILE"
  - key: person
    max_cost_usd: 1
    agent: manual
decision:
  worth_usd: 80
  baseline: right
  bugs_per_month: 20
  count: clean
