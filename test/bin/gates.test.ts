import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, FIX, OUT, states } from '../rig/bench.ts';
import { scratch, write } from '../rig/repo.ts';

const RESULT = `${OUT}/results/cells/calc-b1-mine-single.json`;
const VERDICT = '.artifacts/attempts/calc/b1/mine/t1/1/verdict-1.json';

test('a result written by hand, with no attempt', async (t) => {
  const bench = Bench.oracleOnly().agent('mine');
  const forged = { project: 'calc', bug: 'b1', candidate: 'mine', outcome: { quality: 'solved' } };
  bench.write({ [RESULT]: JSON.stringify(forged) });

  await t.test('--armed without a proof does not verify the arming', async () => {
    const { code, checks } = await bench.json('completion', '--armed', '--require-result-evidence');
    assert.deepEqual([code, checks.arming_verified], [1, false]);
  });

  await t.test('once the bug is armed, the cell still counts as missing', async () => {
    await bench.cli('verify');
    const { code, checks, results } = await bench.json('completion', '--require-result-evidence');
    assert.deepEqual([code, checks.no_cost_ready, results.missing_cells], [1, true, 1]);
  });

  await t.test('a real result sets the file aside', async () => {
    await bench.runAll();
    assert.deepEqual(bench.readJson('.artifacts/set-aside/1-calc-b1-mine-single.json'), forged);
  });
});

test('a failed attempt', async (t) => {
  const bench = Bench.oracleOnly().agent('mine', 'true');
  await bench.runAll();

  for (const [name, path] of Object.entries({ result: RESULT, verdict: VERDICT })) {
    await t.test(`a ${name} edited to say solved passes no gate`, async () => {
      const edited = bench.read(path).replace('"quality": "failed"', '"quality": "solved"');
      bench.write({ [path]: edited });
      const { code, results } = await bench.json('completion', '--require-live-scored');
      assert.deepEqual([code, results.solved_cells, results.stale_result_cells], [1, 0, 1]);
    });
    await bench.cli('score');
  }

  await t.test('scored again, it passes the gate as failed, even with no cache', async () => {
    rmSync(bench.path('.artifacts/cache'), { recursive: true });
    const { code, results } = await bench.json('completion', '--require-live-scored');
    assert.deepEqual([code, results.failed_cells], [0, 1]);
  });

  await t.test('it cannot be marked as pending', async () => {
    const { code, stderr } = await bench.cli('pending', '--reason', 'I did not like the verdict');
    assert.equal(code, 1);
    assert.match(stderr, /has an attempt/);
  });
});

test('results that do not count', async (t) => {
  const bench = Bench.oracleOnly().agent('mine', FIX, { rehearsal: true });
  await bench.runAll('--candidate', 'mine,reference');
  bench.candidates[0].rehearsal = false;

  for (const [kind, key] of Object.entries({ rehearsal: 'mine', control: 'reference' })) {
    await t.test(`a ${kind} is complete, but never live`, async () => {
      const { checks } = await bench.json('completion', '--candidate', key);
      assert.deepEqual([checks.result_evidence_complete, checks.live_scored], [true, false]);
    });
  }

  bench.project.id = 'other';
  await bench.cli('summarize', '--project', 'other');

  await t.test("another project's results pass no gate", async () => {
    const other = await bench.json('completion', '--project', 'other', '--require-result-evidence');
    assert.deepEqual([other.code, other.results.result_cells], [1, 0]);
  });

  await t.test("another project's results are not in the report", () => {
    assert.deepEqual(bench.readJson(`${OUT}/report/summary.json`).cells, []);
  });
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

test('run and the report agree on a scored cell whose bug no longer installs here', async () => {
  const machine = scratch();
  const bench = Bench.oracleOnly({ project: { install: `test ! -e '${machine}/broken'` } });
  await bench.agent('mine').runAll();
  bench.write({ '.artifacts/cache': null });
  write(machine, { broken: '' });
  const result = await bench.json('run');
  const { solved } = bench.readJson(`${OUT}/report/summary.json`).rollup.by_candidate.mine;
  assert.deepEqual([result.code, result.bugs[0].reason], [1, 'install-failed']);
  assert.deepEqual([states(result), solved], [{ 'b1 mine': 'solved' }, 1]);
});
