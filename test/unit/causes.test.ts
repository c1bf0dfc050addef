import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { digestOfReport, reportFor } from '../../domain/report/files.ts';
import { markdownReport } from '../../domain/report/formats/markdown.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { activityOf } from '../../domain/report/why/activity.ts';
import { readCause } from '../../domain/report/why/cause.ts';
import { loadBench, storeAttempt, storeVerdict } from '../rig/ledger.ts';

const call = (name, input) => ({ type: 'tool', name, text: JSON.stringify(input) });
const output = (text) => ({ type: 'output', text });
const ran = (command, text = '') => [call('Bash', { command }), output(text)];
const blockers = (events) =>
  activityOf(events.flat(), []).obstacles.flatMap(({ blocked, kind, name }) =>
    blocked ? `${kind} ${name}`.trim() : [],
  );

const REFUSED = 'E   ConnectionRefusedError: [Errno 111] Connection refused';
const NO_PYTHON = 'bash: line 1: python: command not found';
const noModule = (name) => `ModuleNotFoundError: No module named '${name}'`;

describe('what keeps the tests from running', () => {
  const cases = [
    ['pytest', `${REFUSED}\n=== 1 error in 0.04s ===`, 'service'],
    [
      'python manage.py test',
      'django.db.utils.OperationalError: connection failed: connection to server at "127.0.0.1", port 6000 failed: Connection refused',
      'service PostgreSQL',
    ],
    [
      'pytest',
      `E   pymysql.err.OperationalError: (2003, "Can't connect to MySQL server on 'db'")`,
      'service MySQL',
    ],
    [
      'python3 -m unittest',
      `ERROR: a (unittest.loader._FailedTest.a)\n${noModule('pad')}\nRan 1 test in 0.0s\n\nFAILED (errors=1)`,
      'package pad',
    ],
    ['python3 -m pytest', '/usr/bin/python3: No module named pytest', 'package pytest'],
    [
      'node --test',
      "# Error: Cannot find module 'pad'\nnot ok 1 - /w/a.test.js\n# pass 0\n# fail 1",
      'package pad',
    ],
    ['npm test 2>&1 | tail -20', '> jest\n\nsh: 1: jest: not found', 'program jest'],
    [
      'npx mocha',
      '0 passing\n1 failing\n1) "before all" hook:\nError: connect ECONNREFUSED ::1:6379',
      'service Redis',
    ],
    [
      'go test ./...',
      'a_test.go:2:8: no required module provides package example.com/pad; to add it:\nFAIL\ta [setup failed]',
      'package example.com/pad',
    ],
    [
      'cargo test',
      '\u001b[31merror\u001b[0m: no matching package named `pad` found',
      'package pad',
    ],
    [
      'mvn -o test',
      '[ERROR] \tCannot access central in offline mode and the artifact x.y:pad:jar:1 has not been downloaded',
      'package x.y:pad',
    ],
  ];
  for (const [command, text, expected] of cases) {
    test(`${command}: ${expected}`, () => {
      assert.deepEqual(blockers([ran(command, text), ran('git status')]), [expected]);
      assert.deepEqual(blockers([output(text)]), [expected], 'of a command agent');
    });
  }

  test('a result that comes as an error, and one of several calls at once', () => {
    const calls = [call('read', { path: 'a.md' }), call('bash', { command: 'python a.py' })];
    const results = [output(REFUSED), { type: 'error', text: NO_PYTHON }];
    assert.deepEqual(blockers([calls, results]), ['program python']);
  });
});

describe('what does not', () => {
  const cases = {
    'a passing test that prints the error': [ran('pytest -s', `${REFUSED}\n3 passed in 0.1s`)],
    'a failing test that prints it': [ran('pytest', `${REFUSED}\n==== 1 failed in 0.03s ====`)],
    'a failing Go test': [
      ran('go test', '--- FAIL: TestDial (0.00s)\ndial tcp: connection refused'),
    ],
    'a file that was read': [call('Read', { file_path: 'a.log' }), output(REFUSED)],
    'a file that was searched': [ran('cd docs && grep -rhE "refused|x" . | head', REFUSED)],
    "the same in Codex's words": [
      { type: 'tool', name: 'shell', text: "/bin/bash -lc 'cat a.md'" },
      output(NO_PYTHON),
    ],
    'a file that was printed before a script': [ran('cat docs/faq.md; node a.js', REFUSED)],
    'source that a command agent prints': [output("const text = 'Connection refused';")],
    'the words of the agent': [{ type: 'message', text: REFUSED }],
    "the provider's error": [ran('node a.js'), { type: 'error', text: 'connect ECONNREFUSED' }],
    'a download': [ran('npm install pad', 'npm error connect ECONNREFUSED 127.0.0.1:3128')],
    'a module of the project': [
      ran('pytest', `${noModule('app.new')}\nError: Cannot find module './new'`),
    ],
    'a missing convenience': [ran('rg add', 'bash: rg: command not found')],
    'python, and then python3': [ran('python a.py', NO_PYTHON), ran('python3 a.py', '4')],
    'the same of a command agent': [output(NO_PYTHON), output('$ python3 a.py\n4')],
    'a service that was then started': [ran('pytest', REFUSED), ran('pytest', '1 failed in 1s')],
    'a package that was then installed': [ran('python a.py', noModule('pad')), ran('python a.py')],
    "the project's own test script": [
      ran('pytest', 'sh: 1: pytest: not found'),
      ran('make test', 'fine'),
    ],
  };
  for (const [name, events] of Object.entries(cases))
    test(name, () => assert.deepEqual(blockers(events), []));
});

test('a file is opened by reading or editing it, and not by listing it', () => {
  const opens = (events) => activityOf(events, ['src/sum.js']).openedFix;
  assert.equal(opens([call('Read', { file_path: '/work/src/sum.js' })]), true);
  assert.equal(opens(ran('cd src && sed -n 1,9p sum.js')), true);
  assert.equal(opens(ran('ls src/sum.js; grep -l add src/sum.js; find .', 'src/sum.js')), false);
  assert.equal(opens([call('Glob', { pattern: 'src/sum.js' }), output('src/sum.js')]), false);
  assert.equal(opens([call('Read', { file_path: 'src/checksum.js' })]), false);
  assert.equal(opens([output('src/sum.js')]), null);
});

const diffOf = (path, line = 'a') => `diff --git a/${path} b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;

/** By default a wrong change in the right file. */
function store(cell, { events = [], fix = 'src/sum.js', quality = 'failed', verdict, ...attempt }) {
  const entry = storeAttempt(cell, { patch: diffOf(fix), ...attempt });
  rmSync(entry.pathOf('transcript.jsonl'), { force: true });
  entry.add('transcript.jsonl', events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  const tests = ['hidden one', 'hidden two'];
  cell.bug.proofs.addDocument('p.json', { fail_to_pass: tests, real_fix: diffOf(fix) });
  const failed = quality === 'failed' ? tests : [];
  const fields = { proof: 'p', evidence: 'per-test', failed, ...verdict };
  storeVerdict(cell, entry, quality, 'oracle-failed', fields);
}

test('a cell has the first cause that fits', async () => {
  const lacks = (name) => ran('pytest', noModule(name));
  const cases = [
    [null, { quality: 'solved', events: lacks('pad') }],
    ['environment', { events: lacks('pad'), ended: 'timeout', patch: '' }],
    ['cap', { ended: 'budget', patch: '' }],
    ['no-change', { patch: '' }],
    ['does-not-build', { verdict: { reason: 'build-failed', failed: ['hidden one'] } }],
    ['broke-tests', { quality: 'partial', verdict: { broke: ['other'] } }],
    ['incomplete', { patch: diffOf('a.js'), verdict: { failed: ['hidden one'] } }],
    ['wrong-place', { patch: diffOf('a b.js') }],
    ['wrong-change', {}],
    ['wrong-change', { events: lacks('totals'), fix: 'totals.py' }],
    ['wrong-change', { events: lacks('pad'), patch: diffOf('src/sum.js', 'import pad') }],
    ['wrong-change', { events: lacks('told') }],
    ['wrong-change', { events: ran('new.sh', 'sh: 1: new.sh: not found'), fix: 'bin/new.sh' }],
  ];
  const bug = { ticket: `It ends with ${noModule('told')}` };
  const { cells } = await loadBench({ count: cases.length, bug });
  for (const [index, cell] of cells.entries()) store(cell, cases[index][1]);
  assert.deepEqual(
    cells.map((cell) => readCause(readEvidence(cell))),
    cases.map(([cause]) => cause),
  );
});

/** Everybody solves the first half. In the second, `mine` solves all but the last. */
async function benchOf(count) {
  const matrix = await loadBench({ count, others: [{ key: 'other' }] });
  for (const cell of matrix.cells) {
    const number = Number(cell.bug.id.slice(1));
    const isEasy = number <= count / 2;
    const solves = isEasy || (cell.candidate.key === 'mine' && number < count);
    const fix = isEasy ? 'src/easy/a.js' : 'src/hard/b.js';
    const work = solves ? [...ran(`cat ${fix}`), ...ran('pytest', '2 passed')] : [];
    const events = [...ran('python a.py', NO_PYTHON), ...ran('python3 a.py'), ...work];
    store(cell, { fix, events, quality: solves ? 'solved' : 'failed' });
  }
  return scopeOf(matrix, false);
}

test('the summary has what recurs, what differs, the worst folders and the suspect tasks', async () => {
  const report = readReport(await benchOf(14));
  const { why } = report.summary;
  assert.deepEqual([why.unsolved, why.by_candidate.other[0].count], [8, 7]);
  assert.deepEqual(
    why.recurring_errors.map(({ attempts, blocked, note }) => [attempts, blocked, note]),
    [[28, 0, 'Use `python3`: there is no `python` here.']],
  );
  assert.deepEqual(
    why.solved_against_failed.map((row) => [
      row.measure,
      row.solved,
      row.failed,
      row.tasks,
      row.clear,
    ]),
    [
      ['ran_tests', 1, 0, 6, true],
      ['opened_fix', 1, 0, 6, true],
      ['turns', 4, 2, 6, true],
    ],
  );
  assert.deepEqual(why.worst_folders, [
    { project: 'calc', folder: 'src/hard/', tasks: 7, rate: 0.4286, rate_elsewhere: 1 },
  ]);
  assert.deepEqual(
    why.suspect_tasks.map(({ command }) => command),
    ['bakeoff review --project calc --bug b14'],
  );
  assert.doesNotMatch(markdownReport(report), /hidden (one|two)|b\.js|line 1/);
});

test('a small bench has no folder and no difference', async () => {
  const { why } = readReport(await benchOf(4)).summary;
  assert.deepEqual([why.worst_folders, why.solved_against_failed], [[], []]);
});

test("a report's digest reads no transcript", async (t) => {
  const scope = await benchOf(2);
  const entries = scope.matrix.cells.map((cell) => readEvidence(cell).entry);
  const reads = entries.map((entry) => t.mock.method(entry, 'bytes').mock);
  const countReads = () =>
    reads.flatMap(({ calls }) => calls).filter((one) => one.arguments[0] === 'transcript.jsonl')
      .length;
  digestOfReport(reportFor({ ...scope, copies: {} }));
  assert.equal(countReads(), 0);
  readReport(scope);
  readReport(scope);
  assert.equal(countReads(), entries.length);
});
