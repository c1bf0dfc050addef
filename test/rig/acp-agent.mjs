#!/usr/bin/env node
// An agent that speaks the Agent Client Protocol, with a script in place of a model. Its argument
// is the command that it runs, and "spend" makes it report a growing cost for ever.
import { execSync } from 'node:child_process';
import { createInterface } from 'node:readline';

const [command] = process.argv.slice(2);
if (command === '--version') {
  console.log('1.2.3');
  process.exit();
}
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const tell = (update) => send({ method: 'session/update', params: { sessionId: 's', update } });
const REPLIES = { initialize: { protocolVersion: 1 }, 'session/new': { sessionId: 's' } };

function spend(amount) {
  tell({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount, currency: 'USD' } });
  setTimeout(spend, 100, amount + 0.25);
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (REPLIES[method]) send({ id, result: REPLIES[method] });
  if (method !== 'session/prompt') continue;
  tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Working' } });
  if (command === 'spend') spend(0);
  else
    send({ id, result: { stopReason: 'end_turn', _meta: { output: String(execSync(command)) } } });
}
