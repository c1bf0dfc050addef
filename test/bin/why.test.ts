import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, OUT } from '../rig/bench.ts';

const SECRET = 'a-token-of-some-length';
const REFUSED = `printf 'Error: connect ECONNREFUSED 127.0.0.1:5432 \\007 %s\\n' "$API_TOKEN"`;

test('why gives each cause with its evidence, and a way into review', async (t) => {
  const bench = Bench.calc({ count: 2, project: { suite: false } });
  bench.env = { API_TOKEN: SECRET };
  bench.agent('stuck', REFUSED, { env: ['API_TOKEN'] });
  bench.agent('elsewhere', 'echo "exports.a = 1;" > other.js');
  bench.agent('wrong', "sed -i 's/left - right/left * right/' lib.js");
  const { cells } = await bench.approve('--bug', 'b1');
  const causes = ['environment', 'wrong-place', 'wrong-change'];
  const causesOf = (rows) => rows.map(({ cause }) => cause);

  await t.test('cells have their cause', async () => {
    assert.deepEqual(causesOf(cells), causes);
    assert.deepEqual(causesOf(bench.readJson(`${OUT}/report/summary.json`).cells), causes);
    assert.deepEqual(causesOf((await bench.json('status', '--bug', 'b2')).cells), [
      null,
      null,
      null,
    ]);
    assert.match(
      (await bench.cli('show', 'b1', 'elsewhere')).stdout,
      /^Cause: wrong-place\. .*other\.js.*lib\.js/m,
    );
  });

  await t.test('the text fits a terminal, and its command opens the suspect task', async () => {
    const { stdout } = await bench.cli('why');
    assert.match(stdout, /^Not solved: 3 of 3 scored attempts\./);
    assert.match(stdout, /Evidence +Error: connect ECONNREFUSED 127\.0\.0\.1:5432 \^G/);
    assert.ok(!stdout.includes(SECRET));
    assert.ok(stdout.split('\n').every((line) => line.length <= 80));
    const { tickets } = await bench.json(...stdout.match(/^ +bakeoff (review .*)/m)[1].split(' '));
    assert.deepEqual(
      tickets.map(({ bug }) => bug),
      ['b1'],
    );
  });

  await t.test('it narrows to a candidate or a task', async () => {
    const why = await bench.json('why', '--candidate', 'stuck');
    assert.deepEqual(causesOf(why.causes), ['environment']);
    assert.match((await bench.cli('why', '--bug', 'b2')).stdout, /^No attempt is scored yet/);
  });

  await t.test('the Markdown names no hidden test and no file of the real fix', () => {
    const markdown = bench.read(`${OUT}/report/report.md`);
    assert.match(markdown, /PostgreSQL could not be reached/);
    assert.match(markdown, /## Suspect bugs/);
    assert.doesNotMatch(markdown, /adds two small|add\.test|lib\.js|ECONNREFUSED/);
  });
});
