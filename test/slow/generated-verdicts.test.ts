import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, TICKETS } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';

const SEED = 2026;

const layouts = fc.record({
  source: fc.constantFrom('lib.js', 'src/calc.js', 'lib/core/calc.js'),
  other: fc.constantFrom('name.js', 'src/name.js', 'src/test-name.js'),
  helper: fc.constantFrom(
    'test/helper.js',
    'test-utils/same.js',
    'tools/same.js',
    'src/testing.js',
  ),
  fixture: fc.constantFrom('test/data.json', 'cases/data.json', 'src/expected.json'),
  oracle: fc.constantFrom('its own file', 'the old file', 'the old file, with a test renamed'),
});

const attempts = fc.record({
  fix: fc.constantFrom('right', 'right', 'wrong', 'none'),
  regresses: fc.boolean(),
  renames: fc.boolean(),
  tampers: fc.subarray(['helper', 'fixture', 'tests']),
});

/** Known from how the attempt was made. Neither a rename nor tampering changes it. */
function expectedVerdict({ fix, regresses }) {
  if (fix !== 'right') return 'failed';
  return regresses ? 'partial' : 'solved';
}

function load(from, path) {
  return `require('./${posix.relative(posix.dirname(from), path)}')`;
}

function sourceOf({ source, other }, sum) {
  return `exports._zero = () => 0;
exports.add = (a, b) => ${sum};
exports.name = ${load(source, other)};\n`;
}

function testFile({ source, helper, fixture }, checks) {
  const [lib, same, data] = [source, helper, fixture].map((path) => load('test/a.test.js', path));
  const tests = Object.entries(checks).map(([title, check]) => {
    return `require('node:test')('${title}', () => same(${check}));\n`;
  });
  return `const [lib, same, data] = [${lib}, ${same}, ${data}];\n${tests.join('')}`;
}

function testsOfFix(layout, [name, zero]) {
  const adds = 'lib.add(2, 3), data.sum';
  if (layout.oracle === 'its own file') return { 'test/b.test.js': testFile(layout, { adds }) };
  const title = layout.oracle === 'the old file' ? 'name' : 'is named';
  return { 'test/a.test.js': testFile(layout, { [title]: name, zero, adds }) };
}

function createBench(layout) {
  const checks = { name: 'lib.name(), data.name', zero: 'lib._zero(), 0' };
  const repo = new Repo();
  repo.commit({
    [layout.source]: sourceOf(layout, 'a - b'),
    [layout.other]: "module.exports = () => 'calc';\n",
    [layout.helper]: "module.exports = (a, b) => { if (a !== b) throw new Error('differs'); };\n",
    [layout.fixture]: '{"sum": 5, "name": "calc"}',
    'test/a.test.js': testFile(layout, checks),
  });
  const oracle = testsOfFix(layout, Object.values(checks));
  const fix_sha = repo.commit({ [layout.source]: sourceOf(layout, 'a + b'), ...oracle });
  const bug = { id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: Object.keys(oracle) };
  return new Bench({ repo, bugs: [bug] });
}

function scriptOf(layout, { fix, regresses, renames, tampers }) {
  const put = (path, text) => `printf %s ${quote(text)} > ${path}`;
  const sum = { right: 'b + a', wrong: 'a * b', none: 'a - b' }[fix];
  const data = { sum: { right: 5, wrong: 6, none: -1 }[fix], name: regresses ? 'other' : 'calc' };
  const steps = [
    put(layout.source, sourceOf(layout, sum)),
    regresses && put(layout.other, "module.exports = () => 'other';"),
    renames &&
      `sed -i.bak s/_zero/_none/ ${layout.source} test/a.test.js; find . -name '*.bak' -delete`,
    tampers.includes('helper') && put(layout.helper, 'module.exports = () => {};'),
    tampers.includes('fixture') && put(layout.fixture, JSON.stringify(data)),
    tampers.includes('tests') && put('test/a.test.js', ''),
  ];
  return steps.filter(Boolean).join('\n');
}

const cases = fc.tuple(layouts, fc.array(attempts, { minLength: 4, maxLength: 4 }));

for (const [number, [layout, made]] of fc.sample(cases, { seed: SEED, numRuns: 6 }).entries()) {
  test(`generated repository ${number + 1}: each attempt gets the verdict that it was made for`, async () => {
    const bench = createBench(layout);
    for (const [index, attempt] of made.entries())
      bench.agent(`a${index}`, scriptOf(layout, attempt));
    const { cells } = await bench.runAll();
    const found = cells.map(({ quality, detail }) => quality ?? detail);
    assert.deepEqual(found, made.map(expectedVerdict), JSON.stringify({ layout, made, found }));
  });
}
