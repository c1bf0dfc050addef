import assert from 'node:assert/strict';
import { test } from 'node:test';
import { follow } from '../rig/agents.ts';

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
