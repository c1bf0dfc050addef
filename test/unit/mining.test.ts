import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { node } from '../../adapters/ecosystems/node/node.ts';
import { python } from '../../adapters/ecosystems/python/python.ts';
import { openBench } from '../../domain/bench/bench.ts';
import { nextAdjustments, settingsOf } from '../../domain/mining/adjustments.ts';
import { categoryOf } from '../../domain/mining/category.ts';
import { CommitQueue } from '../../domain/mining/commit-queue.ts';
import { estimateSecondsLeft } from '../../domain/mining/forecast.ts';
import { groupRejections } from '../../domain/mining/funnel.ts';
import { Neighbours } from '../../domain/mining/neighbours.ts';
import { explainRejection } from '../../domain/mining/rejections.ts';
import { timeoutFor } from '../../domain/mining/suite-check.ts';
import { adviseToolchain } from '../../domain/mining/toolchain-advice.ts';
import { scratch, write } from '../rig/repo.ts';

for (const [subject, kind] of Object.entries({
  '[Refactor] parse: use a helper': 'refactoring',
  'Simplify the handling of keys': 'refactoring',
  'perf(parse): avoid a copy': 'optimisation',
  'Make parsing faster': 'optimisation',
  'Refactor keys to fix a crash': 'fix',
  'feat: handle dates': 'feature',
})) {
  test(`"${subject}" sounds like a ${kind}`, () => assert.equal(categoryOf(subject), kind));
}

describe('the order of commits', () => {
  /** The sizes that are handed out, if every commit arms. */
  async function takeAll(sizes, wanted = ['small', 'medium', 'large']) {
    const commits = sizes.split(' ').map((id) => ({ id, isLikely: true, time: 1 }));
    const queue = new CommitQueue(commits, wanted, async ({ id }) => id);
    const taken = [];
    const take = () => queue.take((size) => taken.filter((one) => one === size).length);
    for (let commit = await take(); commit; commit = await take()) taken.push(commit.size);
    return taken.join(' ');
  }

  test('gives the sizes equal shares, as far as there are commits', async () => {
    const order = await takeAll('small small small medium large medium');
    assert.equal(order, 'small medium large small medium small');
  });

  test('puts off what is older than several broken commits', async () => {
    const commits = [
      { isLikely: true, time: 1 },
      { isLikely: true, time: 9 },
    ];
    const queue = new CommitQueue(commits, ['small'], async () => 'small');
    queue.noteResult({ time: 10 }, 'armed');
    for (const time of [5, 6, 7, 8]) queue.noteResult({ time }, 'broken');
    const taken = [await queue.take(() => 0), await queue.take(() => 0)];
    assert.deepEqual(
      taken.map(({ time }) => time),
      [9, 1],
    );
  });

  test('holds only the sizes that are asked for', async () => {
    assert.equal(await takeAll('small large medium', ['large']), 'large');
  });
});

describe("a commit's neighbours", () => {
  const on = (day) => ({ day, guess: { runner: 'tape' }, project: { settings: {} } });
  const failure = { reason: 'install-failed', log: 'Error: gone' };

  test('pass on what worked, for a year', () => {
    const neighbours = new Neighbours();
    neighbours.noteSuccess('tape .', Date.parse('2020-01-01'), { needed_only: 'true' });
    const carried = ['2020-06-01', '2022-01-01'].map((day) => neighbours.carriedTo(on(day)));
    assert.deepEqual(carried, [{ needed_only: 'true' }, undefined]);
  });

  test('spare it an install that failed slowly, but not another kind of install', () => {
    const neighbours = new Neighbours();
    neighbours.noteFailure(on('2020-01-01'), {}, failure, 120_000);
    const foresee = (adjustment) => neighbours.foreseeFailure(on('2020-02-01'), adjustment);
    assert.deepEqual([foresee({}), foresee({ needed_only: 'true' })], [failure, undefined]);
  });
});

describe('the toolchain for a commit', async () => {
  const root = scratch();
  write(root, { 'versions/3.7.9/bin/python3': '', 'versions/3.9.1/bin/python3': '' });
  Object.assign(process.env, {
    PYENV_ROOT: root,
    NVM_DIR: root,
    MISE_DATA_DIR: root,
    ASDF_DATA_DIR: root,
    UV_PYTHON_INSTALL_DIR: root,
  });
  // With no micromamba, nothing can be installed.
  const { PATH } = process.env;
  before(() => Object.assign(process.env, { PATH: root, MAMBA_EXE: root }));
  after(() => Object.assign(process.env, { PATH }));
  const project = { bench: openBench(root), settings: { toolchain: { python: '3.99' } } };

  function advise(setupFiles, day, ciVersions) {
    const tree = { cwd: '.', files: new Map(), setupFiles: new Map(Object.entries(setupFiles)) };
    return adviseToolchain(project, python, { ...tree, ciVersions }, new Date(day));
  }

  test('is the one that it pins, if that is installed', async () => {
    const { asked } = await advise({ '.python-version': '3.9.0\n' }, '2026-01-01');
    assert.deepEqual(asked, { python: '3.9' });
  });

  test('is the one that its test job uses, unless that job tests the usual one too', async () => {
    const askedWith = async (python) => (await advise({}, '2026-01-01', { python })).asked;
    assert.deepEqual(await askedWith(['3.9']), { python: '3.9' });
    assert.equal(await askedWith(['3.9', '3.99']), undefined);
  });

  test('is the nearest to its day, and the missing one is named as the remedy', async () => {
    const advice = await advise({ 'tox.ini': '[tox]\nenvlist = py{37,38}' }, '2020-06-01');
    const { remedy } = explainRejection({ reason: 'red-at-fix', log: 'TypeError: no' }, advice);
    assert.deepEqual(advice.ofItsDay, { python: '3.9' });
    assert.match(remedy, /made with Python 3\.8\. Install it/);
  });

  test('is not said to be the oldest that bakeoff can use, if it was older still', async () => {
    const advice = await adviseToolchain(
      { ...project, settings: { toolchain: { node: '99' } } },
      node,
      { cwd: '.', files: new Map() },
      new Date('2014-06-01'),
    );
    const { remedy } = explainRejection({ reason: 'red-at-fix', log: 'TypeError: no' }, advice);
    assert.match(remedy, /^These commits predate Node 12, .* Installing it may rescue some/);
  });
});

test('rejections with the same first error line are one group', () => {
  const commits = ['/a', '/b'].map((commit) => {
    const log = `$ pytest\nE   ImportError: cannot import name 'x' from 'y' (${commit}/y.py)`;
    return {
      commit,
      verdict: 'red-at-fix',
      ...explainRejection({ reason: 'red-at-fix', log }, {}),
    };
  });
  const groups = groupRejections({ commits }).map(({ error, commits }) => [error, commits]);
  assert.deepEqual(groups, [["ImportError: cannot import name 'x' from 'y'", ['/a', '/b']]]);
});

test('an error is the same on another line of its file', () => {
  const errors = ['./a_test.go:4:9: undefined: x', './a_test.go:70:2: undefined: x'].map(
    (log) => explainRejection({ reason: 'red-at-fix', log }, {}).error,
  );
  assert.deepEqual(errors, ['./a_test.go: undefined: x', './a_test.go: undefined: x']);
});

test('the time left ends at the limit, or with the commits', () => {
  const left = (waiting) =>
    estimateSecondsLeft({ tried: 4, armed: 2 }, { secondsPerTry: 10, room: 3, waiting });
  assert.deepEqual([left(100), left(2)], [60, 20]);
});

test('a slow suite gets a timeout that leaves room for a busy machine', () => {
  const timeouts = [3, 120, 121, 310, 590].map((seconds) => timeoutFor(seconds));
  assert.deepEqual(timeouts, [undefined, undefined, '20m', '30m', '50m']);
});

test('tests that hang are tried with the packages of their day, and with nothing else', () => {
  const tree = { cwd: '.', paths: [], files: new Map([['requirements.txt', 'a']]) };
  const project = { settings: {} };
  const situation = {
    project,
    tree,
    guess: { runner: 'pytest' },
    day: '2020-01-01',
    toolchain: {},
    build: 'make',
  };
  const next = nextAdjustments(situation, {}, { reason: 'timeout', log: '[killed, timeout]' });
  assert.deepEqual(next.map(settingsOf), [{ packages_before: '2020-01-01' }]);
});
