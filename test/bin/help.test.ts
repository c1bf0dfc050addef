import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bakeoff } from '../rig/cli.ts';

test("mine's help says what it does, and what --project takes", async () => {
  const help = (await bakeoff('/', ['mine', '--help'])).stdout.replace(/\s+/g, ' ');
  assert.match(help, /pass after, and list them in the manifest .*--project <ids> a project,/);
});

test('each listed command is the one that its name loads', async () => {
  const help = (await bakeoff('/', ['--help'])).stdout.split('Words:')[0];
  const names = help.match(/^ {2}[a-z]+/gm).map((name) => name.trim());
  assert.ok(names.includes('worker'));
  for (const name of names.filter((one) => one !== 'help')) {
    const { stdout } = await bakeoff('/', ['-C', '/', name, '--help']);
    assert.match(stdout, new RegExp(`^Usage: bakeoff ${name}\\b`));
  }
});
