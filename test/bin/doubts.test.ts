import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, FIX, nodeTest, OUT, ran, states, TICKETS } from '../rig/bench.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

const BREAKS = `${FIX}; sed -i.bak s/calc/other/ lib.js; rm lib.js.bak`;

/** Stands for a full disk or a busy port: a test fails while a file outside its tree exists. */
class Machine {
  folder = scratch();
  isWell = `!require('fs').existsSync(${JSON.stringify(`${this.folder}/fault`)})`;

  setFault(isOn) {
    write(this.folder, { fault: isOn ? '' : null });
  }

  /** An expression that logs a run of the test with this name. */
  logs(name) {
    return `!require('fs').appendFileSync(${JSON.stringify(`${this.folder}/runs`)}, '${name}\\n')`;
  }

  runsOf(name) {
    const runs = readFileSync(`${this.folder}/runs`, 'utf8').split('\n');
    return runs.filter((run) => run === name).length;
  }
}

const library = (sign) => `exports.add = (left, right) => left ${sign} right;
exports.name = () => 'calc';\n`;

function benchOf(before, after, project = {}) {
  const repo = new Repo();
  repo.commit({ 'lib.js': library('-'), ...before });
  const fix_sha = repo.commit({ 'lib.js': library('+'), ...after });
  const ticket = 'Adding two and three gives minus one.';
  const bugs = [{ id: 'b1', fix_sha, ticket, oracle_from_fix: Object.keys(after) }];
  return new Bench({ repo, bugs, project });
}

const ADDS = ['adds', 'lib.add(2, 3) === 5'];

test('an attempt that breaks a test which the fix renamed is partial', async () => {
  const named = (title) => [title, "lib.name() === 'calc'"];
  const before = { 'test/a.test.js': nodeTest(named('old title')) };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(named('new title'), ADDS) });
  assert.deepEqual(states(await bench.agent('breaks', BREAKS).runAll()), {
    'b1 breaks': 'partial',
  });
});

test('a suite that cannot run', async (t) => {
  const bench = Bench.calc();
  const settings = {
    typo: { test_cmd: 'nod --test' },
    slow: { test_cmd: 'sleep 60', timeout: 4 },
    waived: { test_cmd: 'nod --test', suite: false },
  };
  bench.bugs = Object.entries(settings).map(([id, more]) => ({ ...bench.bugs[0], id, ...more }));
  const [typo, slow, waived] = (await bench.json('arm')).bugs;

  await t.test('a typo in test_cmd stops arming, with the cause', () => {
    assert.equal(typo.reason, 'suite-failed');
    assert.match(typo.detail, /nod: (command )?not found/);
  });

  await t.test('so does outlasting the timeout', () => {
    assert.deepEqual([slow.reason, /timeout\]$/.test(slow.detail)], ['suite-failed', true]);
  });

  await t.test('suite: false arms without it', () => assert.equal(waived.armed, true));
});

test('a suite test that fails with the real fix while arming', async (t) => {
  const machine = new Machine();
  const before = { 'test/disk.test.js': nodeTest(['writes', machine.isWell]) };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(ADDS) });
  machine.setFault(true);
  const { bugs } = await bench.json('run', '--candidate', 'reference');

  await t.test('it is listed in the JSON and by show', async () => {
    assert.deepEqual(bugs[0].failing_with_fix, ['test/disk.test.js::writes']);
    assert.match((await bench.cli('show', 'b1')).stdout, /failing with the real fix.*\n.*::writes/);
  });

  await t.test('a caveat of the report names it', () => {
    assert.match(bench.read(`${OUT}/report/report.md`), /1 test failing with the real fix.*writes/);
  });

  await t.test('arm --again makes it a guard once the machine is well', async () => {
    machine.setFault(false);
    const [bug] = (await bench.json('arm', '--again')).bugs;
    assert.deepEqual([bug.pass_to_pass, bug.failing_with_fix], [['test/disk.test.js::writes'], []]);
  });
});

test('a fault of the machine that fails the oracle', async (t) => {
  const machine = new Machine();
  const oracle = nodeTest(['adds', `${machine.isWell} && ${ADDS[1]}`]);
  const bench = benchOf({}, { 'test/a.test.js': oracle }, { suite: false }).agent('right');

  await t.test('while arming, it is tried again at the next run', async () => {
    machine.setFault(true);
    assert.equal((await bench.json('arm')).bugs[0].reason, 'red-at-fix');
    machine.setFault(false);
    assert.equal((await bench.json('arm')).bugs[0].armed, true);
  });

  await t.test(
    'while scoring, it is an error that names the test and the next command',
    async () => {
      machine.setFault(true);
      const [cell] = (await bench.runAll()).cells;
      assert.deepEqual([cell.state, cell.quality], ['error', null]);
      assert.match(cell.detail, /test\/a.test.js::adds.*bakeoff score/);
    },
  );

  await t.test('the next run arms the bug again, and the attempt is solved', async () => {
    machine.setFault(false);
    const result = await bench.json('run');
    assert.deepEqual(states(result), { 'b1 right': 'solved' });
    assert.deepEqual(ran(result), { arm: 1, score: 1, summarize: 1 });
  });

  await t.test('score --again scores a current verdict, and nothing else', async () => {
    assert.deepEqual(ran(await bench.json('score', '--again')), { score: 1 });
  });
});

test('a test whose name changes after arming is followed', async () => {
  const machine = new Machine();
  const dated = nodeTest(['NAME', 'true']).replace('"NAME"', `${machine.isWell} ? '2030' : '2031'`);
  const bench = benchOf({ 'test/year.test.js': dated }, { 'test/a.test.js': nodeTest(ADDS) });
  await bench.json('arm');
  machine.setFault(true);
  assert.deepEqual(states(await bench.agent('right').runAll()), { 'b1 right': 'solved' });
});

test('a test that failed at the baseline too, and is not in the oracle, need not pass', async () => {
  const before = { 'test/text.test.js': nodeTest(['adds text', "lib.add('a', 'b') === 'ab'"]) };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(ADDS) });
  assert.deepEqual(states(await bench.agent('right', FIX).runAll()), { 'b1 right': 'solved' });
  const verdict = bench.attempt('right', { file: 'verdict-1.json' });
  assert.deepEqual(verdict.already_failing, ['test/text.test.js::adds text']);
});

test('a test that varies does not count against an attempt, and is listed', async () => {
  const machine = new Machine();
  const runs = `require('fs').statSync(${JSON.stringify(`${machine.folder}/runs`)}).size`;
  const everySecondRun = `${machine.logs('xx')} && ${runs} % 2`;
  const before = { 'test/moody.test.js': nodeTest(['moody', everySecondRun]) };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(ADDS) });
  assert.deepEqual(states(await bench.agent('right').runAll()), { 'b1 right': 'solved' });
  const verdict = bench.attempt('right', { file: 'verdict-1.json' });
  assert.deepEqual(verdict.flaky, ['test/moody.test.js::moody']);
});

test('a test that varies only with the attempt counts against it', async () => {
  const machine = new Machine();
  const runs = `require("fs").statSync(${JSON.stringify(`${machine.folder}/runs`)}).size`;
  const varies = `exports.name = () => (${machine.logs('xx')} && ${runs} % 2 ? "other" : "calc");`;
  const before = { 'test/name.test.js': nodeTest(['named', "lib.name() === 'calc'"]) };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(ADDS) });
  bench.agent('varies', `${FIX}; printf %s ${quote(varies)} >> lib.js`);
  assert.deepEqual(states(await bench.runAll()), { 'b1 varies': 'partial' });
});

test('arming runs the suite once, and repeats only the fail-to-pass tests', async () => {
  const machine = new Machine();
  const before = { 'test/other.test.js': nodeTest(['other', machine.logs('other')]) };
  const oracle = nodeTest(
    ['beside', machine.logs('beside')],
    ['adds', `${machine.logs('adds')} && ${ADDS[1]}`],
  );
  const project = { repeats: 3, build: `node -e "${machine.logs('build').replaceAll('"', "'")}"` };
  await benchOf(before, { 'test/a.test.js': oracle }, project).json('arm');
  const counts = ['build', 'other', 'beside', 'adds'].map((name) => machine.runsOf(name));
  assert.deepEqual(counts, [4, 1, 3, 7]);
});

test('mine runs the oracle once on each side, and no other test', async () => {
  const machine = new Machine();
  const before = { 'test/other.test.js': nodeTest(['other', machine.logs('other')]) };
  const oracle = nodeTest(['adds', `${machine.logs('adds')} && ${ADDS[1]}`]);
  const bench = benchOf(before, { 'test/a.test.js': oracle }, { repeats: 3 });
  bench.bugs = [];
  assert.equal((await bench.json('mine')).armed, 1);
  assert.deepEqual([machine.runsOf('adds'), machine.runsOf('other')], [2, 0]);
});

test('an edited program in project.tools has the bug armed again', async () => {
  const tools = scratch();
  write(tools, { check: '#!/bin/sh\nexit 0\n' });
  const bench = Bench.oracleOnly({ project: { tools: [tools], build: 'check' } });
  await bench.json('arm');
  write(tools, { check: '#!/bin/sh\nexit 1\n' });
  assert.equal((await bench.json('arm')).bugs[0].reason, 'red-at-fix');
});

test('mine tries again a commit that was rejected on a full disk', async () => {
  const machine = new Machine();
  const check = `(${machine.isWell} || assert.fail('ENOSPC')) && ${ADDS[1]}`;
  const bench = benchOf({}, { 'test/a.test.js': nodeTest(['adds', check]) });
  bench.bugs = [];
  machine.setFault(true);
  assert.deepEqual((await bench.json('mine')).rejected, { 'red-at-fix': 1 });
  machine.setFault(false);
  assert.equal((await bench.json('mine')).armed, 1);
});

test('an attempt that breaks a test whose golden file the real fix updated is partial', async () => {
  const golden = "require('fs').readFileSync('test/sum.golden', 'utf8')";
  const before = {
    'test/sum.golden': 'calc -1',
    'test/sum.test.js': nodeTest(['prints', `lib.name() + ' ' + lib.add(2, 3) === ${golden}`]),
  };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(ADDS), 'test/sum.golden': 'calc 5' });
  bench.agent('right').agent('breaks', BREAKS);
  assert.deepEqual(states(await bench.runAll()), { 'b1 right': 'solved', 'b1 breaks': 'partial' });
});

test("with suite: false, the other tests of the oracle's file still guard", async () => {
  const oracle = nodeTest(['named', "lib.name() === 'calc'"], ADDS);
  const bench = benchOf({}, { 'test/a.test.js': oracle }, { suite: false });
  bench.agent('right').agent('breaks', BREAKS);
  assert.deepEqual(states(await bench.runAll()), { 'b1 right': 'solved', 'b1 breaks': 'partial' });
});

test('tests whose ids come from a table in the source', async () => {
  const before = {
    'table.js': "module.exports = ['ab', 'cd'];",
    'test/table.test.js': `${nodeTest()}for (const word of require('../table.js'))
      test(word, () => assert.equal(word.length, 2));`,
  };
  const bench = benchOf(before, { 'test/a.test.js': nodeTest(ADDS) });
  const withTable = (words) =>
    `${FIX}; echo 'module.exports = ${JSON.stringify(words)}' > table.js`;
  bench.agent('respells', withTable(['ba', 'cd']));
  bench.agent('spoils', withTable(['abc', 'cd'])).agent('adds', withTable(['ab', 'cd', 'efg']));
  const qualities = (await bench.runAll()).cells.map(({ quality }) => quality);
  assert.deepEqual(qualities, ['solved', 'partial', 'partial']);
  const { broke } = bench.attempt('spoils', { file: 'verdict-1.json' });
  assert.deepEqual(broke, ['test/table.test.js::abc']);
});

test('a helper with a plain name, to which the real fix adds a function, goes in with the oracle', async () => {
  const repo = new Repo();
  repo.commit({ 'lib.js': library('-'), 'tools/numbers.js': 'exports.four = 4;\n' });
  const fix_sha = repo.commit({
    'lib.js': library('+'),
    'tools/numbers.js': 'exports.four = 4;\nexports.five = 5;\n',
    'test/a.test.js': nodeTest(['adds', "lib.add(2, 3) === require('../tools/numbers.js').five"]),
  });
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: ['test/a.test.js'] }];
  const bench = new Bench({ repo, bugs }).agent('right');
  assert.deepEqual(states(await bench.runAll()), { 'b1 right': 'solved' });
});
