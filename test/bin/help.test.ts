import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bakeoff } from '../rig/cli.ts';

test("mine's help says what it does, and what --project takes", async () => {
  const help = (await bakeoff('/', ['mine', '--help'])).stdout.replace(/\s+/g, ' ');
  assert.match(help, /catch the bug\), and list them in the manifest .*--project <ids> a project,/);
});
