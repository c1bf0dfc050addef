import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, OUT } from '../rig/bench.ts';

const HEAD = "const test = require('node:test');\nconst assert = require('node:assert');\n";

const checking = (path, title, expected) =>
  `${HEAD}const { value } = require('../${path}');\ntest('${title}', () => assert.equal(value, ${expected}));\n`;

/** The real fix changes lib.js, which test/name.test.js loads. */
const FILES = {
  'test/lib.test.js': `${HEAD}test('is named after the library', () => {});\n`,
  'rate.js': 'exports.value = 1;\n',
  'test/prices.test.js': checking('rate.js', 'knows the rate', 1),
  'test/old.test.js': checking('rate.js', 'has long been failing', 7),
  'tax.js': "exports.value = require('./rate.js').value;\n",
  'test/bills.test.js': checking('tax.js', 'knows the tax', 1),
};

/** [the attempt, what it does beside the fix, its quality, what it broke] */
const ATTEMPTS = [
  ['harmless', "echo '// A note' >> rate.js", 'solved', []],
  ['near-fix', "sed -i 's/calc/other/' lib.js", 'partial', ['test/name.test.js::has a name']],
  ['elsewhere', "sed -i 's/1/2/' rate.js", 'partial', ['test/prices.test.js::knows the rate']],
  ['unloadable', "echo '(' >> rate.js", 'partial', ['test/prices.test.js::knows the rate']],
];

test('suite: related', async (t) => {
  const bench = Bench.calc({ files: FILES, project: { suite: 'related' } });
  for (const [key, script] of ATTEMPTS) bench.agent(key, `${FIX}; ${script}`);
  const { bugs } = await bench.runAll();

  await t.test('arming runs the tests that load, or are named after, what the fix changed', () => {
    assert.deepEqual(bugs[0].pass_to_pass, [
      'test/lib.test.js::is named after the library',
      'test/name.test.js::has a name',
    ]);
  });

  for (const [key, , quality, broke] of ATTEMPTS) {
    await t.test(`the attempt "${key}" is ${quality}`, () => {
      const verdict = bench.attempt(key, { file: 'verdict-1.json' });
      assert.deepEqual([verdict.quality, verdict.broke], [quality, broke]);
    });
  }

  await t.test('the report says that only related tests ran', () => {
    const report = bench.read(`${OUT}/report/report.md`);
    assert.match(report, /Only the tests near the change ran for 1 of 1 bug/);
    assert.match(report, /related tests only/);
  });
});
