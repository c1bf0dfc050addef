import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, OUT } from '../rig/bench.ts';

const RESULT = `${OUT}/results/cells/calc-b1-mine-single.json`;

test('--armed without a proof, and a hand-written result, pass no gate', async () => {
  const bench = Bench.calc().agent('mine');
  const forged = { project: 'calc', bug: 'b1', candidate: 'mine', outcome: { quality: 'solved' } };
  bench.write({ [RESULT]: JSON.stringify(forged) });
  const unarmed = await bench.json('completion', '--armed', '--require-result-evidence');
  assert.deepEqual([unarmed.code, unarmed.checks.arming_verified], [1, false]);

  await bench.cli('verify');
  const armed = await bench.json('completion', '--require-result-evidence');
  assert.deepEqual([armed.code, armed.checks.no_cost_ready, armed.results.missing_cells], [1, true, 1]);

  await bench.approve();
  assert.deepEqual(bench.readJson('.artifacts/set-aside/1-calc-b1-mine-single.json'), forged);
});

test('a hand-edited result or verdict passes no gate, and pending is refused after an attempt', async () => {
  const bench = Bench.calc().agent('mine', 'true');
  await bench.approve();
  for (const path of [RESULT, '.artifacts/attempts/calc/b1/mine/t1/1/verdict-1.json']) {
    bench.write({ [path]: bench.read(path).replace('"quality": "failed"', '"quality": "solved"') });
    const gate = await bench.json('completion', '--require-live-scored');
    assert.deepEqual([gate.code, gate.results.solved_cells, gate.results.stale_result_cells], [1, 0, 1]);
    await bench.cli('score');
  }
  rmSync(bench.path('.artifacts/cache'), { recursive: true });
  const mended = await bench.json('completion', '--require-live-scored');
  assert.deepEqual([mended.code, mended.results.failed_cells], [0, 1]);

  const refused = await bench.cli('pending', '--reason', 'I did not like the verdict');
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /has an attempt/);
});

test("controls and rehearsals are never live, and another project's results do not count", async () => {
  const bench = Bench.calc().agent('mine', undefined, { rehearsal: true });
  await bench.approve('--candidate', 'mine,reference');
  bench.candidates[0].rehearsal = false;
  for (const candidate of ['mine', 'reference']) {
    const { checks } = await bench.json('completion', '--candidate', candidate);
    assert.deepEqual([checks.result_evidence_complete, checks.live_scored], [true, false]);
  }
  bench.project.id = 'other';
  await bench.cli('summarize', '--project', 'other');
  const other = await bench.json('completion', '--project', 'other', '--require-result-evidence');
  assert.deepEqual([other.code, other.results.result_cells], [1, 0]);
  assert.deepEqual(bench.readJson(`${OUT}/report/summary.json`).cells, []);
});

test('preflight names every problem at once', async () => {
  const bench = Bench.calc({ count: 2 }).agent('mine', 'true', { mount: ['./absent'] });
  bench.bugs[0].fix_sha = 'abcdef0';
  bench.bugs[1].oracle_from_fix = ['test/misspelt.js'];
  const { code, errors } = await bench.json('preflight');
  assert.equal(code, 1);
  assert.match(
    errors.join('\n'),
    /commit abcdef0 is not in.*\n.*has no test\/misspelt\.js.*\n.*absent, which does not/,
  );
});
