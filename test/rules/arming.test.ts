import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, calcRepo, nodeTest, TICKETS } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';

const ADDS = ['adds', 'lib.add(2, 3) === 5'];
const COMMIT = 'cd "$(mktemp -d)" && git init && git -c user.useConfigOnly=true commit --allow-empty -m first';
const EVERY_SECOND_RUN = "(require('fs').appendFileSync('runs', 'x'), require('fs').statSync('runs').size % 2)";

const renamedEachRun = (check) => nodeTest(['NAME', check]).replace(/['"]NAME['"]/, 'crypto.randomUUID()');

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
  'renamed-beside-red': [`${renamedEachRun('true')};test('no', () => assert.fail());`, 'red-at-fix', { repeats: 2 }],
  hangs: [nodeTest(['adds', `${ADDS[1]} || (() => { for (;;); })()`]), 'timeout', { timeout: 1 }],
  install: [nodeTest(ADDS), 'install-failed', { install: 'exit 3' }],
  setup: [nodeTest(ADDS), 'setup-failed', { oracle: { setup: 'exit 3' } }],
  absent: [nodeTest(ADDS), 'red-at-fix', { oracle: { run: 'no-such-runner' } }],
  'set-up': [`require('../made');${nodeTest(ADDS)}`, null, { oracle: { setup: 'touch made.js' } }],
  commits: [`require('child_process').execSync(${JSON.stringify(COMMIT)});${nodeTest(ADDS)}`, null],
};

function benchWith(oracles, files) {
  const { repo, bugs } = calcRepo(files);
  const entries = Object.entries(oracles);
  const listed = entries.map(([id, [, , more]]) => ({ id, fix_sha: bugs[0].fix_sha, oracle_test: id, ...more }));
  const bench = new Bench({
    repo,
    bugs: listed,
    project: { oracle: { target: 'test/hidden.test.js', inject: 'write' } },
  });
  for (const [id, [text]] of entries) bench.write({ [`projects/calc/${id}`]: text });
  return bench;
}

test('an oracle that proves nothing is not armed, each with its own reason', async () => {
  const bench = benchWith(ORACLES);
  const { bugs } = await bench.json('arm');
  assert.deepEqual(
    bugs.map(({ id, reason }) => [id, reason]),
    Object.entries(ORACLES).map(([id, [, reason]]) => [id, reason]),
  );
  assert.match(
    (await bench.cli('show', 'syntax', '--logs')).stdout,
    /at the baseline[\s\S]*SyntaxError[\s\S]*with the fix/,
  );
});

test('a flaky bystander is left out and listed, and a RED that only fails to load is labelled', async () => {
  const unloadable = `if (require('../lib.js').add(1, 1) !== 2) throw 0;\n${nodeTest(ADDS)}`;
  const bench = benchWith(
    { b1: [unloadable, null, { repeats: 2 }] },
    { 'test/moody.test.js': nodeTest(['moody', EVERY_SECOND_RUN]) },
  );
  const [bug] = (await bench.json('arm')).bugs;
  assert.deepEqual(
    [bug.red, bug.flaky, bug.pass_to_pass],
    ['compile', ['test/moody.test.js::moody'], ['test/name.test.js::has a name']],
  );
});

test('a raw command is judged by its report, or else by its exit code', async () => {
  const run = (reporter) => `node --test --test-reporter=${reporter} "{target}" > out`;
  const reporting = (format) => [
    nodeTest(['a <b> & "c"', ADDS[1]]),
    null,
    { oracle: { run: run(format), report: { format, path: 'out' } } },
  ];
  const bench = benchWith({
    junit: reporting('junit'),
    tap: reporting('tap'),
    code: [nodeTest(ADDS), null, { oracle: { run: run('dot') } }],
  });
  const { bugs } = await bench.json('arm');
  assert.match(bugs[0].fail_to_pass[0], /^test::a <b> & /);
  assert.deepEqual(
    bugs.slice(1).map((bug) => [bug.evidence, bug.fail_to_pass]),
    [
      ['per-test', ['a <b> & "c"']],
      ['exit-code', ['oracle']],
    ],
  );
});

test('strength names the hunks of the fix that the oracle does not need', async () => {
  const repo = new Repo();
  const library = (sign, note) =>
    `// ${note}\n\nexports.add = (l, r) => l ${sign} r;\n\nexports.sum = (l, r) => l ${sign} r;\n`;
  repo.commit({ 'lib.js': library('-', 'old'), 'README.md': 'old' });
  const fix_sha = repo.commit({
    'lib.js': library('+', 'new'),
    'README.md': 'new',
    'test/add.test.js': nodeTest(ADDS),
  });
  const bench = new Bench({ repo, bugs: [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: 'test' }] });
  assert.deepEqual((await bench.json('arm', '--strength')).bugs[0].strength, {
    hunks: 2,
    tried: 2,
    unneeded: ['lib.js:5'],
  });
  assert.match((await bench.cli('readiness')).stdout, /the oracle needs 1 of 2 hunks; not lib\.js:5/);
});

test('the colours in a log are left out', async () => {
  const red = "printf '\\033[31mout of luck\\033[0m\\n'; exit 1";
  const bench = benchWith({
    oracle: [nodeTest(ADDS), '', { oracle: { run: red } }],
    install: [nodeTest(ADDS), '', { install: red }],
  });
  for (const { detail } of (await bench.json('arm')).bugs) assert.match(detail, /^out of luck$/m);
});
