import assert from 'node:assert/strict';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { writeLinks } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';
import { benchIn, CLAUDE, CODEX_PACKAGE, modelThatCalls, place, probeOf } from './installs.ts';

test('Claude Code from its own installer', needs('bwrap'), async (t) => {
  const home = scratch();
  const program = join(home, '.local/share/claude/versions/2.1.0');
  place(CLAUDE, program);
  writeLinks(home, { '.local/bin/claude': program });
  const model = await modelThatCalls(t, { name: 'Bash', input: { command: FIX } });
  const candidate = { agent: 'claude-code', model: 'claude-sonnet-4-6', base_url: model.url };
  const bench = benchIn(home, ['.local/bin'], candidate);
  const reinstall = () => {
    rmSync(program);
    place(CLAUDE, program);
  };

  await t.test("smoke proves it, and never asks the candidate's provider", async () => {
    const { code, text } = await bench.cli('smoke');
    assert.deepEqual([code, model.requests], [0, 0], text);
    assert.match(text, /Agent of mine: proved/);
  });

  await t.test('the proof is kept until it is installed again', async () => {
    assert.doesNotMatch((await bench.cli('run')).stderr, /probe/);
    reinstall();
    assert.match((await bench.cli('run')).stderr, /probe +mine: proved.*installation changed/);
  });

  await t.test('a cell that has its attempt causes no probe', async () => {
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
    reinstall();
    assert.doesNotMatch((await bench.cli('run')).stderr, /probe/);
  });

  await t.test('it is proved again without a sandbox', async () => {
    bench.sandbox = 'none';
    assert.match((await bench.cli('preflight')).stderr, /probe +mine: proved.*isolation changed/);
  });
});

test('Codex without its code-mode host', needs('bwrap'), async (t) => {
  const home = scratch();
  place(join(CODEX_PACKAGE, 'bin/codex'), join(home, 'bin/codex'));

  await t.test('is proved for the model that needs no host', async () => {
    assert.equal(
      await probeOf(benchIn(home, ['bin'], { agent: 'codex', model: 'gpt-5.5' })),
      'proved',
    );
  });

  await t.test('is pending for any other, and its provider is never asked', async () => {
    const model = await modelThatCalls(t, { name: 'exec', input: '' });
    const candidate = { agent: 'codex', model: 'gpt-6.1-sol', base_url: `${model.url}/v1` };
    const bench = benchIn(home, ['bin'], candidate);
    assert.deepEqual([states(await bench.runAll()), model.requests], [{ 'b1 mine': 'pending' }, 0]);
    assert.match(bench.attempt('mine').reason, /cannot run a command.*needs codex-code-mode-host/);
  });
});

test('a CLI that asks for another model is refused, unpaid', needs('bwrap'), async (t) => {
  const home = scratch();
  write(home, { 'bin/claude': `#!/bin/sh\nexec ${CLAUDE} "$@" --model claude-haiku-4-5\n` });
  chmodSync(join(home, 'bin/claude'), 0o755);
  const model = await modelThatCalls(t, { name: 'Bash', input: { command: FIX } });
  const candidate = { agent: 'claude-code', model: 'claude-sonnet-4-6', base_url: model.url };
  const bench = benchIn(home, ['bin'], candidate);
  assert.deepEqual([states(await bench.runAll()), model.requests], [{ 'b1 mine': 'pending' }, 0]);
  assert.match(
    bench.attempt('mine').reason,
    /asks for the model claude-haiku-4-5\S* in place of claude-sonnet-4-6\. Set "model" to/,
  );
});
