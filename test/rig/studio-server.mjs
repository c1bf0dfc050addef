#!/usr/bin/env node
// A small stand-in for Kitsoki's Studio MCP server. The profile chooses its script.
import { execSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';

let session;
let status = { state: 'bf.idle', allowed_intents: ['bf__full_pipeline'] };
const trace = (event) => appendFileSync(session.trace, `${JSON.stringify(event)}\n`);

const TOOLS = {
  'studio.ping': () => ({ ok: true }),
  'session.new'(input) {
    session = input;
    return { handle: 'h' };
  },
  'session.status': () => status,
  'session.submit'({ intent }) {
    if (intent === 'bf__accept') status = { state: 'bf.done' };
    if (session.profile === 'silent') status = { state: 'bf.idle', running: {} };
    if (session.profile === 'silent') return status;
    if (session.profile === 'denied') {
      trace({
        kind: 'agent.stream',
        payload: { type: 'agent.process', text: 'agent subprocess started' },
      });
      status = { state: 'bf.idle', last_error: 'not logged in' };
    }
    if (status.state === 'bf.done' || status.last_error) return {};
    const sawOracles = existsSync(session.story_path.replace(/stories\/.*/, 'oracles'));
    trace({
      kind: 'agent.stream',
      payload: { text: `${session.initial_world.ticket_id}, saw oracles: ${sawOracles}` },
    });
    trace({
      kind: 'agent.stream',
      payload: { text: `title: ${session.initial_world.ticket_title}` },
    });
    if (session.profile === 'stalls') status = { state: 'bf.idle', running: {} };
    const questions = [{ question: 'Go on?', options: [{ label: 'No' }, { label: 'Yes' }] }];
    return status.running ? status : { awaiting_operator: { question_id: 'q', questions } };
  },
  'session.answer'({ answers }) {
    if (answers['Go on?'] === 'Yes')
      execSync("sed -i 's/ - / + /' lib.js", { cwd: session.initial_world.workdir });
    trace({
      kind: 'agent.call.complete',
      payload: { meta: { cost_usd: 0.25, usage: { input_tokens: 10, output_tokens: 5 } } },
    });
    status = { state: 'bf.review', allowed_intents: ['bf__quit', 'bf__accept'] };
    return {};
  },
};

if (process.argv.includes('--version')) process.exit(0);
if (!existsSync('scripts/dev-workspace.sh')) throw new Error('this is not a checkout');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result =
    method === 'initialize'
      ? {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: 'studio', version: '1' },
        }
      : { content: [{ type: 'text', text: JSON.stringify(TOOLS[params.name](params.arguments)) }] };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}
