import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench, calcRepo, nodeTest, TICKETS } from '../rig/bench.ts';
import { Repo, scratch } from '../rig/repo.ts';

const ADDS = ['adds', 'lib.add(2, 3) === 5'];
const COMMIT =
  'cd "$(mktemp -d)" && git init && git -c user.useConfigOnly=true commit --allow-empty -m first';
const EVERY_SECOND_RUN =
  "(require('fs').appendFileSync('runs', 'x'), require('fs').statSync('runs').size % 2)";

const renamedEachRun = (check) =>
  nodeTest(['NAME', check]).replace(/['"]NAME['"]/, 'crypto.randomUUID()');

/** [the oracle, the reason, more settings] */
const ORACLES = {
  empty: ['', 'no-tests'],
  testless: ['// nothing', 'no-tests'],
  syntax: ['test(', 'red-at-fix'],
  filter: [nodeTest(ADDS), 'no-tests', { oracle_match: 'absent' }],
  green: [nodeTest(['holds', 'true']), 'green-at-baseline'],
  flaky: [nodeTest(['adds', `${EVERY_SECOND_RUN} && ${ADDS[1]}`]), 'flaky', { repeats: 3 }],
  renamed: [renamedEachRun(ADDS[1]), 'flaky', { repeats: 2 }],
  'renamed-green': [renamedEachRun('true'), 'green-at-baseline', { repeats: 2 }],
  'renamed-beside-red': [
    `${renamedEachRun('true')};test('no', () => assert.fail());`,
    'red-at-fix',
    { repeats: 2 },
  ],
  hangs: [nodeTest(['adds', `${ADDS[1]} || (() => { for (;;); })()`]), 'timeout', { timeout: 1 }],
  install: [nodeTest(ADDS), 'install-failed', { install: 'exit 3' }],
  setup: [nodeTest(ADDS), 'setup-failed', { oracle: { setup: 'exit 3' } }],
  absent: [nodeTest(ADDS), 'red-at-fix', { oracle: { run: 'no-such-runner' } }],
  'set-up': [`require('../made');${nodeTest(ADDS)}`, null, { oracle: { setup: 'touch made.js' } }],
  commits: [`require('child_process').execSync(${JSON.stringify(COMMIT)});${nodeTest(ADDS)}`, null],
};

/** One bug for each oracle. The other tests are run only if `files` adds to them. */
function benchWith(oracles, files) {
  const { repo, bugs } = calcRepo(files);
  const entries = Object.entries(oracles);
  const listed = entries.map(([id, [, , more]]) => ({
    id,
    fix_sha: bugs[0].fix_sha,
    oracle_test: id,
    ...more,
  }));
  const bench = new Bench({
    repo,
    bugs: listed,
    project: { suite: Boolean(files), oracle: { target: 'test/hidden.test.js', inject: 'write' } },
  });
  for (const [id, [text]] of entries) bench.write({ [`projects/calc/${id}`]: text });
  return bench;
}

test('an oracle is armed only if it proves something', async (t) => {
  const bench = benchWith(ORACLES);
  const { bugs } = await bench.json('arm');
  assert.equal(bugs.length, Object.keys(ORACLES).length);

  for (const [index, [id, [, reason]]] of Object.entries(ORACLES).entries()) {
    await t.test(`the oracle "${id}" is ${reason ? `rejected as ${reason}` : 'armed'}`, () => {
      assert.deepEqual([bugs[index].id, bugs[index].reason], [id, reason]);
    });
  }

  await t.test('show --logs prints the output of both sides', async () => {
    const { stdout } = await bench.cli('show', 'syntax', '--logs');
    assert.match(stdout, /at the baseline[\s\S]*SyntaxError[\s\S]*with the fix/);
  });
});

test('an oracle that cannot load at the baseline, beside a flaky test', async (t) => {
  const unloadable = `if (require('../lib.js').add(1, 1) !== 2) throw 0;\n${nodeTest(ADDS)}`;
  const files = { 'test/moody.test.js': nodeTest(['moody', EVERY_SECOND_RUN]) };
  const bench = benchWith({ b1: [unloadable, null, { repeats: 2 }] }, files);
  const [bug] = (await bench.json('arm')).bugs;

  await t.test('its RED is labelled as a failure to compile', () => {
    assert.equal(bug.red, 'compile');
  });

  await t.test('the other tests run once, so doubt about the flaky one waits for a verdict', () => {
    assert.deepEqual(bug.flaky, []);
    assert.deepEqual(bug.pass_to_pass, [
      'test/moody.test.js::moody',
      'test/name.test.js::has a name',
    ]);
  });
});

const commandWith = (reporter) => `node --test --test-reporter=${reporter} "{target}" > out`;

function oracleReporting(format) {
  const oracle = { run: commandWith(format), report: { format, path: 'out' } };
  return [nodeTest(['a <b> & "c"', ADDS[1]]), null, { oracle }];
}

test('an oracle with its own command', async (t) => {
  const bench = benchWith({
    junit: oracleReporting('junit'),
    tap: oracleReporting('tap'),
    code: [nodeTest(ADDS), null, { oracle: { run: commandWith('dot') } }],
  });
  const [junit, tap, code] = (await bench.json('arm')).bugs;

  await t.test('it is judged by its JUnit report', () => {
    assert.match(junit.fail_to_pass[0], /^test::a <b> & /);
  });

  await t.test('it is judged by its TAP report', () => {
    assert.deepEqual([tap.evidence, tap.fail_to_pass], ['per-test', ['a <b> & "c"']]);
  });

  await t.test('with no report, it is judged by its exit code', () => {
    assert.deepEqual([code.evidence, code.fail_to_pass], ['exit-code', ['oracle']]);
  });
});

test('a fix with a hunk that the oracle does not need', async (t) => {
  const repo = new Repo();
  const library = (sign, note) =>
    `// ${note}\n\nexports.add = (l, r) => l ${sign} r;\n\nexports.sum = (l, r) => l ${sign} r;\n`;
  repo.commit({ 'lib.js': library('-', 'old'), 'README.md': 'old' });
  const fix_sha = repo.commit({
    'lib.js': library('+', 'new'),
    'README.md': 'new',
    'test/add.test.js': nodeTest(ADDS),
  });
  const bench = new Bench({
    repo,
    bugs: [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: 'test' }],
  });
  const { bugs } = await bench.json('arm', '--strength');

  await t.test('arm --strength names the hunk', () => {
    assert.deepEqual(bugs[0].strength, { hunks: 2, tried: 2, unneeded: ['lib.js:5'] });
  });

  await t.test('readiness names it too', async () => {
    const { stdout } = await bench.cli('readiness');
    assert.match(stdout, /the oracle needs 1 of 2 hunks; not lib\.js:5/);
  });
});

test('the colours in a log are left out', async (t) => {
  const red = "printf '\\033[31mout of luck\\033[0m\\n'; exit 1";
  const bench = benchWith({
    oracle: [nodeTest(ADDS), '', { oracle: { run: red } }],
    install: [nodeTest(ADDS), '', { install: red }],
  });
  for (const { id, detail } of (await bench.json('arm')).bugs) {
    await t.test(`in the log of the ${id}`, () => assert.match(detail, /^out of luck$/m));
  }
});

test('BAKEOFF_TIMES gets a line for each install, build and test run', async () => {
  const bench = Bench.oracleOnly({ project: { install: 'true', build: 'true' } });
  bench.env.BAKEOFF_TIMES = bench.path('times');
  await bench.json('arm');
  const steps = bench.read('times').match(/^\w+(?= \d+\.\d\d$)/gm);
  assert.deepEqual([...new Set(steps)], ['install', 'build', 'test']);
  assert.equal(steps.filter((step) => step === 'test').length, 2);
});

test('the two steps of arming', async (t) => {
  const bench = Bench.oracleOnly({ project: { suite: true, test_cmd: 'exit 127' } });
  const steps = async () => {
    const { stderr, bugs, ran } = await bench.json('arm');
    return [stderr.match(/^(prove|arm)\b/gm), bugs[0].reason, ran.arm];
  };

  await t.test('a suite that cannot run rejects a bug whose oracle is proved', async () => {
    assert.deepEqual(await steps(), [['prove', 'arm'], 'suite-failed', 1]);
  });

  await t.test('a change to the suite or to repeats takes only the second step', async () => {
    Object.assign(bench.project, { test_cmd: 'true', repeats: 2 });
    assert.deepEqual(await steps(), [['arm'], null, 1]);
  });

  await t.test('a change to how the oracle runs takes both', async () => {
    bench.project.env = { MODE: 'other' };
    assert.deepEqual(await steps(), [['prove', 'arm'], null, 1]);
  });
});

test('a bug that was RED only by a passing fault is proved again', async () => {
  const fault = JSON.stringify(join(scratch(), 'fault'));
  const failsOnce = `require('fs').existsSync(${fault}) || require('fs').writeFileSync(${fault}, '')`;
  const bench = benchWith({ b1: [nodeTest(['holds', failsOnce]), null, { repeats: 2 }] });
  assert.equal((await bench.json('arm')).bugs[0].reason, 'flaky');
  assert.equal((await bench.json('arm')).bugs[0].reason, 'green-at-baseline');
});
