import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandOf, follow } from '../rig/agents.ts';

test('codex runs commands in a shell that keeps PATH', async () => {
  assert.match((await commandOf('codex')).script, /-c allow_login_shell=false/);
});

test("opencode's transcript has the error of a tool that failed", () => {
  const state = { status: 'error', input: {}, error: 'ripgrep is missing' };
  const { transcript } = follow('opencode', [{ type: 'tool_use', part: { tool: 'grep', state } }]);
  assert.deepEqual(transcript.at(-1), { type: 'error', text: 'ripgrep is missing' });
});
