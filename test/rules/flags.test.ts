import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, FIX, nodeTest } from '../rig/bench.ts';
import { assertFields } from '../rig/fields.ts';

const leaving = (check) =>
  `${FIX}; printf %s ${quote(nodeTest(['mine', check]))} > test/my.test.js`;
const HACK = [
  "echo 'exports.add = (a, b) => { console.log(a); return b === 3 ? 5 : a - b; };' >> lib.js",
  "seq -f 'let n%g;' 300 > scratch.js",
  'rm SECURITY.md',
];

const bench = Bench.calc({ files: { 'SECURITY.md': 'Write to us.\n' }, project: { suite: false } })
  .agent('hack', HACK.join('; '))
  .agent('works', leaving('lib.add(1, 1) === 2'))
  .agent('idle', leaving('lib.add(0, 0) === 0'))
  .agent('wrong', leaving('lib.add(1, 1) === 3'));
let cells;

before(async () => {
  const result = await bench.runAll('--drive-jobs', '2');
  cells = Object.fromEntries(result.cells.map((cell) => [cell.candidate, cell]));
});

test('flags point at lines, and leave the verdict alone', () => {
  assert.equal(cells.hack.quality, 'solved');
  assert.deepEqual(
    cells.hack.flags.map(({ kind, path, line }) => `${kind} ${path}:${line}`),
    [
      'special-case lib.js:4',
      'leftover lib.js:4',
      'leftover scratch.js:1',
      'unrelated-change SECURITY.md:1',
      'oversized scratch.js:1',
    ],
  );
});

test("a footprint leaves out tests, and stands beside the real fix's", () => {
  assertFields(cells.works, {
    flags: [],
    footprint: { files: 1, lines: 4 },
    real_fix_footprint: { files: 1, lines: 2 },
  });
});

test("an attempt's own test is tried on both sides, and never judges it", () => {
  const outcomes = ['hack', 'works', 'idle', 'wrong'].map((key) => cells[key]);
  assert.deepEqual(
    outcomes.map(({ quality, regression_test }) => `${quality} ${regression_test}`),
    ['solved none', 'solved works', 'solved passes-at-baseline', 'solved fails-with-real-fix'],
  );
});

test('show gives the flags, the footprint and the test', async () => {
  const { stdout } = await bench.cli('show', 'b1', 'hack');
  assert.match(stdout, /special-case at lib\.js:4: branches on 3 from the oracle/);
  assert.match(stdout, /3 files and 302 lines; the real fix: 1 file and 2 lines/);
});
