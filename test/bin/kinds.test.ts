import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, nodeTest, OUT, TICKETS } from '../rig/bench.ts';
import { bakeoff } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';

test('a feature that an agent half implements', async (t) => {
  const repo = new Repo();
  repo.commit({ 'lib.js': 'exports.add = () => 0;\n' });
  const fix_sha = repo.commit({
    'lib.js': 'exports.add = (left, right) => Number(left) + Number(right);\n',
    'test/add.test.js': nodeTest(
      ['adds two small numbers', 'lib.add(2, 3) === 5'],
      ['adds two large numbers', 'lib.add(200, 300) === 500'],
      ['adds two strings', 'lib.add("1", "1") === 2'],
    ),
  });
  const bug = { id: 'b1', kind: 'feature', title: 'Sums', ticket: TICKETS.b1 };
  const oracle_leave_out = ['test/add.test.js::adds two strings'];
  const bugs = [{ ...bug, fix_sha, oracle_from_fix: 'test', oracle_leave_out }];
  const bench = new Bench({ repo, bugs, project: { suite: false } });
  await bench.agent('mine', "sed -i 's/0/5/' lib.js").runAll();

  await t.test(
    'show and the page say how near it came, without the test that is left out',
    async () => {
      const { text } = await bench.cli('show', 'b1', 'mine');
      assert.match(text, /Feature: Sums[\s\S]*It passed 1 of 2 fail-to-pass tests \(50%\)/);
      assert.match(bench.read(`${OUT}/report/report.html`), /It passed 1 of 2/);
    },
  );

  await t.test('summarize prints its rate, and calls it no bug', async () => {
    const { text } = await bench.cli('summarize');
    assert.match(text, /^mine solved 0% of 1 feature\. Where it failed, it passed 50% of/m);
    assert.doesNotMatch(text, /\bbugs?\b/);
  });

  await t.test('the listings and its handoff have its kind', async () => {
    const status = await bench.json('status');
    const [capsule] = JSON.parse(
      (await bakeoff(bench.folder, ['capsules', '--json'])).stdout,
    ).capsules;
    const handoff = bench.readJson(`${OUT}/prepared/calc-b1-mine.json`);
    const [row] = bench.readJson(`${OUT}/report/summary.json`).cells;
    for (const { kind } of [status.bugs[0], status.cells[0], row, capsule, handoff])
      assert.equal(kind, 'feature');
    assert.equal(status.cells[0].fail_to_pass_share, 0.5);
  });

  await t.test('the exports have its kind', async () => {
    await bench.json('export', 'atif', 'atif');
    await bench.json('export', 'swe-bench', 'rows.json');
    await bench.json('export', 'harbor', 'tasks');
    assert.equal(bench.readJson('atif/calc__b1/mine.t1.json').extra.kind, 'feature');
    assert.equal(bench.readJson('rows.json')[0].kind, 'feature');
    assert.match(bench.read('tasks/calc__b1/task.toml'), /^kind = "feature"$/m);
    assert.match(bench.read('tasks/calc__b1/instruction.md'), /^Implement the change/);
  });

  await t.test('the exports do not ask for the test that is left out', () => {
    const [row] = bench.readJson('rows.json');
    const { proof } = bench.readJson('tasks/calc__b1/tests/bug.json');
    assert.deepEqual(JSON.parse(row.FAIL_TO_PASS), proof.fail_to_pass);
    assert.equal(proof.fail_to_pass.length, 2);
    assert.deepEqual(proof.left_out, oracle_leave_out);
    assert.doesNotMatch(row.FAIL_TO_PASS + row.PASS_TO_PASS, /strings/);
  });
});
