import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, OUT, states } from '../rig/bench.ts';
import { needs, ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

test('the kitsoki agent follows the story over MCP, and sees only the stories', needs('bwrap'), async () => {
  const root = scratch();
  write(root, {
    'bin/kitsoki': `#!/bin/sh\nexec node '${root}/stories/server.mjs' "$@"`,
    'stories/server.mjs': readFileSync(`${ROOT}test/rig/studio-server.mjs`),
    'stories/bench-bugfix/app.yaml': '',
    'oracles/answer': '',
    '.kitsoki.yaml':
      'harness_profiles: {works: {backend: other}, stalls: {backend: other}, denied: {backend: other}, silent: {backend: other}}',
  });
  const candidates = ['works', 'stalls', 'absent', 'denied'].map((key) => ({
    key,
    profile: key,
    kitsoki_root: root,
    stall_timeout: 2,
  }));
  candidates.push({ key: 'silent', profile: 'silent', kitsoki_root: root, timeout: 2 });
  const bench = Bench.calc({ sandbox: 'bubblewrap', candidates });
  bench.env = { PATH: `${root}/bin:${process.env.PATH}` };
  assert.deepEqual((await bench.json('smoke', '--candidate', 'works')).errors, []);

  const result = await bench.approve();
  assert.deepEqual(states(result), {
    'b1 works': 'solved',
    'b1 stalls': 'interrupted',
    'b1 absent': 'pending',
    'b1 denied': 'pending',
    'b1 silent': 'pending',
  });
  assert.equal(bench.readJson(`${OUT}/results/cells/calc-b1-works-kitsoki.json`).metrics.cost_usd, 0.25);
  assert.match(bench.attempt('works', { file: 'transcript.jsonl' }), /b1, saw oracles: false/);
});
