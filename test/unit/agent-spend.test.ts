import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { commandOf, follow } from '../rig/agents.ts';

const tokensOf = ({ usage }) => [usage.input_tokens, usage.output_tokens];

test("codex's subagents are counted, and a call that a fork repeats is counted once", () => {
  const usage = { input_tokens: 100, output_tokens: 5 };
  const call = (id) => ({ type: 'token_usage_record', payload: { response_id: id, usage } });
  const files = {
    '.codex/sessions/main.jsonl': [call('a')],
    '.codex/sessions/subagent.jsonl': [call('a'), call('b'), call('c')],
  };
  assert.deepEqual(
    tokensOf(follow('codex', [{ type: 'turn.completed', usage }], files)),
    [300, 15],
  );
});

test("claude's subagents are counted in a run that is killed", () => {
  const message = (id, output) => ({ id, usage: { input_tokens: 100, output_tokens: output } });
  const stream = [
    { type: 'stream_event', event: { type: 'message_start', message: message('a', 1) } },
    { type: 'stream_event', event: { type: 'message_delta', usage: { output_tokens: 5 } } },
  ];
  const said = (id, output) => ({ type: 'assistant', message: message(id, output) });
  const files = {
    '.claude/projects/p/main.jsonl': [said('a', 5)],
    '.claude/projects/p/main/subagents/agent.jsonl': [said('b', 1), said('b', 5), said('c', 5)],
  };
  assert.deepEqual(tokensOf(follow('claude-code', stream, files)), [300, 15]);
});

test('gemini is counted before its result, subagents too', () => {
  const call = (id) => ({ id, type: 'gemini', tokens: { input: 100, cached: 40, total: 105 } });
  const files = {
    '.gemini/tmp/p/chats/main.jsonl': [call('a'), call('a')],
    '.gemini/tmp/p/chats/main/subagent.jsonl': [call('b')],
  };
  assert.deepEqual(tokensOf(follow('gemini', [], files)), [200, 10]);
});

test("opencode's subagents are counted, from what its plugin prints", async () => {
  const [plugin] = JSON.parse((await commandOf('opencode')).env.OPENCODE_CONFIG_CONTENT).plugin;
  const tokens = { input: 100, output: 5, reasoning: 0, cache: { read: 0, write: 0 } };
  const step = (sessionID) => ({
    type: 'message.part.updated',
    properties: { part: { type: 'step-finish', sessionID, tokens, cost: 1 } },
  });
  const created = {
    type: 'session.created',
    properties: { info: { id: 'sub', parentID: 'main' } },
  };
  const events = JSON.stringify([step('main'), created, step('sub'), step('sub')]);
  const script = `const hooks = await (await import(${JSON.stringify(plugin)})).report();
    for (const event of ${events}) await hooks.event({ event });`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script]);
  assert.equal(follow('opencode', [String(printed)]).usage.cost_usd, 2);
});
