import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { commandOf, follow } from '../rig/agents.ts';

test('codex runs commands in a shell that keeps PATH', async () => {
  assert.match((await commandOf('codex')).script, /-c allow_login_shell=false/);
});

test("opencode's transcript has the error of a tool that failed", () => {
  const state = { status: 'error', input: {}, error: 'ripgrep is missing' };
  const { transcript } = follow('opencode', [{ type: 'tool_use', part: { tool: 'grep', state } }]);
  assert.deepEqual(transcript.at(-1), { type: 'error', text: 'ripgrep is missing' });
});

describe('gemini, when a reply is of no use', () => {
  const stats = { total_tokens: 1000, input_tokens: 1000, cached: 0 };
  const endingOn = (message) => {
    const error = { type: 'error', severity: 'error', message };
    return follow('gemini', [error, { type: 'result', status: 'error', stats }]).ending(0);
  };

  for (const reason of [
    'Model stream ended with malformed function call.',
    'Model stream ended with unexpected tool call.',
    'Model response was truncated because it exceeded the token limit.',
    'The model returned reasoning thoughts but no final response text.',
    'The model response was blocked due to recitation/copyright filters.',
  ]) {
    test(`it is scored after "${reason}"`, () => {
      assert.deepEqual(endingOn(reason), { kind: 'finished', reason });
    });
  }
  test("a stream that breaks off is the provider's fault", () => {
    const reason = 'Model stream ended without a finish reason.';
    assert.deepEqual(endingOn(reason), { kind: 'blocked', reason });
  });
});
