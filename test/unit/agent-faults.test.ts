import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandOf } from '../rig/agents.ts';

test('codex runs commands in a shell that keeps PATH', async () => {
  assert.match((await commandOf('codex')).script, /-c allow_login_shell=false/);
});
