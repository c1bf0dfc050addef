// The manifest key notes: in the prompt, the audit and exports, and tried by preflight.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { notesFor } from '../../domain/mining/notes.ts';
import { Bench, nodeTest, OUT } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';

const NOTES = notesFor({ runner: 'node-test' });

test('notes say how to run the tests, and which services are running', () => {
  assert.equal(
    notesFor({ runner: 'django', services: ['postgres', { name: 'redis' }] }),
    'Run the tests with `python manage.py test`. PostgreSQL and Redis are running.',
  );
  assert.equal(
    notesFor({ runner: 'vitest', cwd: 'my app', runner_args: '--globals' }),
    "Run the tests with `cd 'my app' && npx vitest run --globals`.",
  );
  const tree = { files: new Map(), paths: ['src/shop/__init__.py'], cwd: '.' };
  assert.equal(
    notesFor({ runner: 'django', runner_args: '--settings=tests.config' }, tree),
    'Run the tests with `PYTHONPATH=src python -m django test --settings=tests.config`.',
  );
});

test('a mined bug whose tests ran in another folder gets its own notes', async () => {
  const repo = new Repo();
  const inFolder = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`old/${path}`, text]));
  const files = (value) => ({
    'package.json': '{"scripts": {"test": "node --test"}}',
    'lib.js': `exports.five = ${value};\n`,
    'test/five.test.js': nodeTest([`is ${value}`, `lib.five === ${value}`]),
  });
  repo.commit(inFolder(files(4)));
  const fix = repo.commit(inFolder(files(5)), 'Fix five being four');
  repo.commit({ old: null, ...files(5) }, 'Move to the root');
  const bench = new Bench({ repo, bugs: [], project: { notes: NOTES } });
  const { text } = await bench.cli('mine', '--commit', fix);
  assert.match(bench.read('projects/calc/manifest.yaml'), /`cd old && node --test`/, text);
});

test('notes are in the prompt', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 }).agent('fixer');
  const prompt = (bug) => bench.read(`${OUT}/prompts/calc-${bug}-fixer.md`);
  await bench.runAll();
  const plain = [prompt('b1'), prompt('b2')];
  bench.project.notes = NOTES;
  bench.bugs[1].notes = '';

  await t.test('only a bug that has them goes stale, and nothing is armed again', async () => {
    const { cells, ran } = await bench.json('run');
    assert.deepEqual(
      cells.map(({ state }) => state),
      ['stale', 'scored'],
    );
    assert.ok(!ran.arm);
    assert.deepEqual([prompt('b1'), prompt('b2')], [`${plain[0]}\n${NOTES}\n`, plain[1]]);
  });

  await t.test('an export has them', async () => {
    const { text } = await bench.cli('export', 'swe-bench', 'tasks.jsonl');
    assert.ok(bench.read('tasks.jsonl').includes(NOTES), text);
  });

  await t.test('the audit finds what they give away', async () => {
    bench.project.notes = 'Look in lib.js, so that it adds two small numbers.';
    const { code, text } = await bench.cli('audit');
    assert.equal(code, 1);
    assert.match(text, /notes names lib\.js/);
    assert.match(text, /notes holds a hidden test's title/);
  });
});

test("preflight runs the notes' command where an agent would", async (t) => {
  const check = "process.env.MODE === 'test' && require('fs').existsSync('built')";
  const bench = Bench.calc({
    files: { 'test/name.test.js': nodeTest(['is set up', check]) },
    project: { notes: NOTES, env: { MODE: 'test' }, build: 'touch built' },
  }).agent('fixer');
  const tried = async () => {
    const { code, agent_tests: all, errors } = await bench.json('preflight');
    return { code, errors, ...all[0] };
  };

  await t.test('it works on one file, with the variables and the build', async () => {
    const { code, status, command } = await tried();
    assert.deepEqual([code, status, command], [0, 'proved', 'node --test test/name.test.js']);
    assert.deepEqual(bench.launches, []);
  });

  await t.test('a command that does not work is an error, with its cause', async () => {
    bench.project.notes = 'Run the tests with `node --import=nothing-like-it --test`.';
    const { code, errors } = await tried();
    assert.equal(code, 1);
    assert.match(errors[0], /Cannot find package 'nothing-like-it'/);
  });

  await t.test('tests that fail for bakeoff too are not held against it', async () => {
    Object.assign(bench.project, { notes: NOTES, env: {} });
    const { code, status } = await tried();
    assert.deepEqual([code, status], [0, 'unproved']);
  });
});
