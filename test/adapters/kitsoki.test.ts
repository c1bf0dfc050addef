import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, OUT, states } from '../rig/bench.ts';
import { NODE_ONLY_PATH, needs, ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

/** The stand-in server has a script for each of these. */
const PROFILES = ['works', 'stalls', 'denied', 'silent'];

function kitsokiCheckout() {
  const root = scratch();
  const profiles = PROFILES.map((name) => `${name}: {backend: other}`);
  write(root, {
    'bin/kitsoki': `#!/bin/sh\nexec node '${root}/stories/server.mjs' "$@"`,
    'stories/server.mjs': readFileSync(`${ROOT}test/rig/studio-server.mjs`),
    'stories/bench-bugfix/app.yaml': '',
    'oracles/answer': '',
    '.kitsoki.yaml': `harness_profiles: {${profiles.join(', ')}}`,
  });
  return root;
}

function kitsokiBench() {
  const root = kitsokiCheckout();
  const candidate = (key, limit) => ({ key, profile: key, kitsoki_root: root, ...limit });
  const candidates = ['works', 'stalls', 'absent', 'denied'].map((key) =>
    candidate(key, { stall_timeout: 2 }),
  );
  candidates.push(candidate('silent', { timeout: 2 }));
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap', candidates });
  bench.env = { PATH: `${root}/bin:${NODE_ONLY_PATH}` };
  return bench;
}

const OUTCOMES = [
  ['works', 'solved', 'a story that is followed to its end'],
  ['stalls', 'interrupted', 'a story that stalls after some work'],
  ['absent', 'pending', 'a profile that does not exist'],
  ['denied', 'pending', 'a profile that is not logged in'],
  ['silent', 'pending', 'a story that times out before any work'],
];

test('the kitsoki agent, over MCP', needs('bwrap'), async (t) => {
  const bench = kitsokiBench();

  await t.test('smoke finds no problem with a working profile', async () => {
    assert.deepEqual((await bench.json('smoke', '--candidate', 'works')).errors, []);
  });

  const result = await bench.approve();
  assert.equal(result.cells.length, OUTCOMES.length);
  for (const [key, state, what] of OUTCOMES) {
    await t.test(`${what} is ${state}`, () => assert.equal(states(result)[`b1 ${key}`], state));
  }

  await t.test('the cost comes from the trace', () => {
    const { metrics } = bench.readJson(`${OUT}/results/cells/calc-b1-works-kitsoki.json`);
    assert.equal(metrics.cost_usd, 0.25);
  });

  await t.test('it sees the stories of the checkout, and not its oracles', () => {
    assert.match(bench.attempt('works', { file: 'transcript.jsonl' }), /b1, saw oracles: false/);
  });

  await t.test("a fix's ticket comes as it is written, and a feature's as a request", async () => {
    const transcript = (number) => bench.attempt('works', { file: 'transcript.jsonl', number });
    assert.match(transcript(1), /title: Adding two and three/);
    bench.bugs[0].kind = 'feature';
    await bench.approve('--candidate', 'works');
    assert.match(transcript(2), /title: Feature request: .* — Adding two and three/);
  });
});
