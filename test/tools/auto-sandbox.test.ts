import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { Bench, states } from '../rig/bench.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { IMAGE, needsPodman, STORE } from '../rig/containers.ts';
import { writeLinks, writePrograms } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';

const BASICS = ['git', 'node', 'sh', 'bash', 'cp', 'mv', 'rm', 'chmod', 'sed', 'sleep', 'true'];

/** A bench on a machine that has only the basics, the `real` programs and the `scripts`. */
function benchWith({ real = [], scripts = {}, platform = 'linux' }) {
  const bin = scratch();
  writeLinks(bin, Object.fromEntries([...BASICS, ...real].map((one) => [one, findProgram(one)])));
  const programs = Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`]);
  writePrograms(bin, Object.fromEntries(programs));
  write(bin, { 'as.cjs': `Object.defineProperty(process, 'platform', { value: '${platform}' })` });
  const bench = Bench.oracleOnly({ sandbox: 'auto', project: { image: IMAGE } }).agent('mine');
  bench.env = { ...STORE, PATH: bin, NODE_OPTIONS: `--require "${join(bin, 'as.cjs')}"` };
  return bench;
}

const REFUSES = 'echo "bwrap: No permissions to create new namespace" >&2; exit 1';
const STOPPED = 'echo "Cannot connect to the Docker daemon" >&2; exit 1';

test('where bubblewrap cannot start, auto uses podman', needsPodman(), async () => {
  const bench = benchWith({ real: ['podman', 'runc'], scripts: { bwrap: REFUSES } });
  const { plan, stderr } = await bench.json('run');
  assert.equal(stderr.match(/Using podman as the sandbox/g).length, 1);
  assert.doesNotMatch(stderr, /without a sandbox/);

  const approved = await bench.json('run', '--approve', plan.digest);
  assert.deepEqual(states(approved), { 'b1 mine': 'solved' });
  assert.equal(bench.attempt('mine').isolation, 'podman');

  bench.sandbox = 'podman';
  assert.match((await bench.cli('run')).stdout, /Nothing had to run/);
});

test('a Mac whose Docker is stopped is told to start it, and no way around', async () => {
  const bench = benchWith({ scripts: { docker: STOPPED }, platform: 'darwin' });
  for (const command of [['run'], ['run', '--yes', '--max-cost', '1'], ['preflight']]) {
    const { text } = await bench.cli(...command);
    assert.match(text, /Start Docker Desktop/);
    assert.doesNotMatch(text, /--sandbox none|--approve|Install Docker|bubblewrap/);
  }
});

test(
  'where bubblewrap works, that is remembered, and no engine is asked',
  needs('bwrap'),
  async () => {
    const calls = scratch();
    const bench = benchWith({
      scripts: {
        bwrap: `echo >> '${calls}/bwrap'; exec ${findProgram('bwrap')} "$@"`,
        docker: `echo >> '${calls}/docker'`,
      },
    });
    await bench.cli('arm');
    const tries = readFileSync(join(calls, 'bwrap'), 'utf8');
    await bench.cli('clone');
    assert.equal(readFileSync(join(calls, 'bwrap'), 'utf8'), tries);
    assert.equal(existsSync(join(calls, 'docker')), false);
  },
);

test('choosing a sandbox leaves nothing in a folder that is no bench', async () => {
  const { env } = benchWith({ scripts: { bwrap: 'true', docker: STOPPED } });
  const folder = scratch();
  const { code } = await bakeoff(folder, ['run'], { env });
  assert.deepEqual([code, readdirSync(folder)], [2, []]);
});
