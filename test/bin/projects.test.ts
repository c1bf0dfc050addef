import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, OUT, reportUsage } from '../rig/bench.ts';

test('a bench with two projects whose bugs have the same ids', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 });
  bench.agent('mine', `${FIX}; ${reportUsage({ cost_usd: 1 })}`, { max_cost_usd: 1 }).save();
  const addProject = (folder, id) => {
    const manifest = bench.read('projects/calc/manifest.yaml').replace('id: calc', `id: ${id}`);
    bench.write({ [`projects/${folder}/manifest.yaml`]: manifest });
  };
  addProject('twin', 'twin');
  const summaryIn = (folder) => bench.readJson(`${OUT}/${folder}/summary.json`);
  const placesOf = ({ cells }) => cells.map(({ project, bug }) => `${project}/${bug}`);

  await t.test('one plan covers both', async () => {
    const { code, plan } = await bench.json('run');
    assert.deepEqual([code, placesOf(plan)], [3, ['calc/b1', 'calc/b2', 'twin/b1', 'twin/b2']]);
  });

  await t.test('one --max-cost bounds both', async () => {
    const { plan } = await bench.json('run', '--yes', '--max-cost', '3');
    assert.deepEqual([bench.launches.length, placesOf(plan)], [3, ['twin/b2']]);
  });

  await t.test('the gates name the cell that is missing', async () => {
    const { drive_commands: commands, project } = await bench.json('completion');
    assert.deepEqual([project, commands.length], ['calc,twin', 1]);
    assert.match(commands[0], /--bug twin\/b2 --candidate mine/);
  });

  await t.test('the report pools them, with the figures of each beside the total', () => {
    const { bugs, by_project } = summaryIn('report').rollup.by_candidate.mine;
    assert.deepEqual([bugs, by_project.calc.bugs, by_project.twin.bugs], [3, 2, 1]);
    assert.match(bench.read(`${OUT}/report/report.md`), /^\| twin\/b1 /m);
  });

  await t.test("a project's own report is the same, whichever command writes it", async () => {
    const page = bench.read(`${OUT}/reports/calc/report.html`);
    await bench.cli('summarize', '--project', 'calc');
    assert.equal(bench.read(`${OUT}/report/report.html`), page);
  });

  await t.test('summarizing one keeps the report of the other, and --check passes', async () => {
    assert.equal((await bench.cli('summarize', '--project', 'twin', '--check')).code, 0);
    bench.write({ [`${OUT}/reports/twin/report.md`]: 'edited' });
    assert.equal((await bench.cli('summarize', '--project', 'twin', '--check')).code, 1);
  });

  await t.test('an id chooses a bug in every project, and "project/id" in one', async () => {
    const status = await bench.json('status', '--project', 'twin,calc', '--bug', 'b1,twin/b2');
    assert.deepEqual(placesOf(status), ['calc/b1', 'twin/b1', 'twin/b2']);
  });

  await t.test('mine asks which project is meant', async () => {
    assert.match((await bench.json('mine')).error, /Choose one with --project/);
  });

  await t.test('two projects with one id are refused', async () => {
    addProject('copy', 'calc');
    assert.match((await bench.json('status')).error, /both have the id "calc"/);
  });
});
