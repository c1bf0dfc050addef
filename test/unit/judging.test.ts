import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { randomLcg } from 'd3-random';
import { NOTHING_TO_SETTLE, settle } from '../../domain/judge/doubt.ts';
import { KnownTests } from '../../domain/judge/known-tests.ts';
import {
  findFailToPass,
  isSuiteUsable,
  whyNotGreen,
  whyNotRed,
  withSuiteRun,
} from '../../domain/judge/proof.ts';
import { decideQuality } from '../../domain/judge/quality.ts';
import { repeatTests, steadinessOf } from '../../domain/judge/repeat.ts';
import { byId } from '../../domain/judge/test-run.ts';
import { assertFields } from '../rig/fields.ts';

function run(statuses, problem, more = {}) {
  const tests = new Map(Object.entries(statuses));
  return { command: 'test', exitCode: 0, output: '', tests, problem, ...more };
}

const RED = run({ a: 'failed' });
const GREEN = run({ a: 'passed' });
const PROVED = { fail_to_pass: ['a'], pass_to_pass: [], failing_with_fix: [], flaky: [] };

describe('proofs', () => {
  test('a test that fails without the fix and passes with it is fail-to-pass', () => {
    assert.deepEqual(findFailToPass(RED, run({ a: 'passed', b: 'passed' })), ['a']);
  });

  test('every test of an oracle that does not build without the fix is fail-to-pass', () => {
    assert.deepEqual(findFailToPass(run({}, 'build-failed'), GREEN), ['a']);
  });

  test('a test is not RED for a command that could not run', () => {
    assert.deepEqual(findFailToPass(run({}, 'could-not-run'), GREEN), []);
  });

  test('a test that passes alone and fails in the suite is not fail-to-pass', () => {
    assertFields(withSuiteRun(PROVED, RED), { fail_to_pass: [], failing_with_fix: ['a'] });
  });

  test('a test that fails alone and passes in the suite judges nothing', () => {
    const proof = withSuiteRun({ ...PROVED, failing_with_fix: ['b'] }, run({ b: 'passed' }));
    assertFields(proof, { pass_to_pass: [], failing_with_fix: [], flaky: ['b'] });
  });

  for (const [baseline, reason] of [
    [GREEN, 'green-at-baseline'],
    [run({}), 'no-tests'],
    [run({}, 'timeout'), 'timeout'],
    [RED, undefined],
  ]) {
    test(`the baseline's run alone gives ${reason}`, () =>
      assert.equal(whyNotRed(baseline), reason));
  }

  for (const [withFix, reason] of [
    [RED, 'red-at-fix'],
    [run({}, 'timeout'), 'timeout'],
    [run({ renamed: 'passed' }), 'flaky'],
    [run({ a: 'skipped' }), 'no-tests'],
  ]) {
    test(`a RED oracle is rejected as ${reason}`, () => {
      assert.equal(whyNotGreen(RED, withFix), reason);
    });
  }

  test('all that passes with the fix is pass-to-pass, and all that fails is listed', () => {
    const suite = run({ a: 'passed', b: 'passed', c: 'failed', d: 'skipped' }, 'load-error', {
      unloaded: ['e.js'],
    });
    assertFields(withSuiteRun({ ...PROVED, pass_to_pass: ['f'] }, suite), {
      pass_to_pass: ['b', 'f'],
      failing_with_fix: ['c', 'e.js (did not load)'],
    });
  });

  test('a suite with no passing test guards nothing', () => {
    const suites = [
      RED,
      run({}, 'timeout'),
      run({}, 'load-error'),
      run({ a: 'passed' }, 'load-error'),
    ];
    assert.deepEqual(suites.map(isSuiteUsable), [false, false, false, true]);
  });

  test('tests that share a name are numbered, and fail together', () => {
    const results = [
      { id: 'a', status: 'passed' },
      { id: 'a', status: 'failed' },
    ];
    assert.deepEqual(Object.fromEntries(byId(results)), { a: 'failed', 'a #2': 'failed' });
  });
});

describe('repeating a test', () => {
  /** Gives these runs in turn, and says which kind was asked for. */
  function scripted(alone, whole) {
    const asked = [];
    const give = (kind, runs) => async () => asked.push(kind) && runs.shift();
    return {
      asked,
      canSelect: () => true,
      selected: give('alone', alone),
      whole: give('whole', whole),
    };
  }
  const repetition = { scope: 'suite', ids: ['a'], expected: 'passed', times: 2 };

  test('it is run alone', async () => {
    const tests = scripted([GREEN, GREEN], []);
    await repeatTests(tests, repetition);
    assert.deepEqual(tests.asked, ['alone', 'alone']);
  });

  test('one that needs the tests before it is run among them', async () => {
    const runs = await repeatTests(scripted([RED], [GREEN, GREEN]), repetition);
    assert.deepEqual([runs.length, steadinessOf('a', runs)], [2, 'passes']);
  });

  test('a hang is not waited for again', async () => {
    const tests = scripted([run({}, 'timeout')], []);
    await repeatTests(tests, repetition);
    assert.deepEqual(tests.asked, ['alone']);
  });
});

describe('a test that an attempt failed once', () => {
  /** A tree in which the test passes whenever `passes` says so, given whether it runs alone. */
  function treeOf(passes, canSelect = true) {
    const tree = { runs: 0, canSelect: () => canSelect };
    const runner = (isAlone) => async () => ++tree.runs && (passes(isAlone) ? GREEN : RED);
    return Object.assign(tree, { selected: runner(true), whole: runner(false) });
  }

  const known = new KnownTests({ fail_to_pass: [], pass_to_pass: ['a'], flaky: [] });

  async function findingOn(attempt, fix) {
    const settled = await settle(
      { attempt, fix },
      known,
      { scope: 'suite', ids: ['a'], run: RED },
      4,
    );
    return ['failed', 'unconfirmed', 'flaky'].find((finding) => settled[finding].includes('a'));
  }

  const [always, never] = [() => true, () => false];
  for (const [title, withAttempt, withFix, finding] of [
    ['fails each time, and never with the real fix', never, always, 'failed'],
    ['fails with the real fix too', never, never, 'unconfirmed'],
    ['passes from then on', always, always, 'flaky'],
    ['fails only among the others', (isAlone) => isAlone, always, 'failed'],
    ['needs the tests before it', (isAlone) => !isAlone, (isAlone) => !isAlone, 'flaky'],
  ]) {
    test(`and that ${title} is ${finding}`, async () => {
      assert.equal(await findingOn(treeOf(withAttempt), treeOf(withFix)), finding);
    });
  }

  test('takes four runs a side if both are steady', async () => {
    const trees = [treeOf(never), treeOf(always)];
    await findingOn(...trees);
    assert.deepEqual([trees[0].runs, trees[1].runs], [4, 4]);
  });

  /** The share of 2,000 seeded trials that count against the attempt, or give no verdict. */
  async function shareCounted(failureRates, canSelect) {
    const random = randomLcg(0.2026);
    let counted = 0;
    for (let trial = 0; trial < 2000; trial++) {
      const trees = failureRates.map((rate) => treeOf(() => random() >= rate, canSelect));
      if ((await findingOn(...trees)) !== 'flaky') counted++;
    }
    return counted / 2000;
  }

  for (const [how, canSelect] of [
    ['alone', true],
    ['only with the whole suite', false],
  ]) {
    test(`run ${how}, it is caught if it fails half the time with the attempt alone`, async (t) => {
      const caught = await shareCounted([0.5, 0], canSelect);
      t.diagnostic(`caught: ${caught}`);
      assert.ok(caught >= 0.95, String(caught));
    });

    test(`run ${how}, it spoils under 1% of verdicts if it fails one time in ten`, async (t) => {
      const spoilt = 0.1 * (await shareCounted([0.1, 0.1], canSelect));
      t.diagnostic(`spoilt: ${spoilt}`);
      assert.ok(spoilt < 0.01, String(spoilt));
    });
  }

  test('counts if it always fails with the attempt, though it is flaky with the real fix', async () => {
    assert.equal(await shareCounted([1, 0.1], true), 1);
  });
});

describe('an id that is gone', () => {
  const follow = (pass_to_pass, statuses) => {
    const known = new KnownTests({ fail_to_pass: [], pass_to_pass, flaky: [] });
    return Object.fromEntries(known.follow(run(statuses)).tests);
  };

  for (const [old, moved] of [
    ['calc src/lib.rs::sum::tests::zero', 'calc src/lib.rs::util::sum::tests::zero'],
    ['calc doc::src/lib.rs - spare', 'calc doc::src/room.rs - room::spare'],
    ['x/internal/a::TestSum', 'x/internal/b::TestSum'],
    ['pkg/_a.py::pkg._a.total', 'pkg/_b.py::pkg._b.total'],
  ]) {
    test(`is followed to ${moved}`, () => {
      assert.deepEqual(follow([old], { [moved]: 'passed' }), { [old]: 'passed' });
    });
  }

  test('is followed to the nearest new one, and one new test stands for one only', () => {
    const followed = follow(['t::a[first]', 't::a[second]'], { 't::a[2nd second]': 'failed' });
    assert.deepEqual(followed, { 't::a[second]': 'failed' });
  });

  test('is not followed to another test of another file', () => {
    assert.deepEqual(follow(['a.js::one'], { 'b.js::two': 'passed' }), { 'b.js::two': 'passed' });
  });
});

describe('a verdict', () => {
  const ofOracle = (finding) => ({ oracle: { ...NOTHING_TO_SETTLE, [finding]: ['a'] } });
  const ofSuite = (finding) => ({
    oracle: NOTHING_TO_SETTLE,
    suite: { ...NOTHING_TO_SETTLE, [finding]: ['b'], alreadyFailing: [] },
  });

  const CASES = {
    'nothing fails': [{ oracle: NOTHING_TO_SETTLE }, { quality: 'solved', suite_pass: null }],
    'the oracle fails, and passes with the real fix': [
      ofOracle('failed'),
      { quality: 'failed', reason: 'oracle-failed', failed: ['a'], suite_pass: null },
    ],
    'the oracle fails with the real fix too': [ofOracle('unconfirmed'), { quality: null }],
    'the oracle does as well as with the real fix': [
      ofOracle('flaky'),
      { quality: 'solved', flaky: ['a'] },
    ],
    'another test breaks': [
      ofSuite('failed'),
      { quality: 'partial', reason: 'broke-other-tests', broke: ['b'], suite_pass: false },
    ],
    'another test is flaky': [ofSuite('flaky'), { quality: 'solved', flaky: ['b'] }],
    'another test failed at the baseline too': [
      { oracle: NOTHING_TO_SETTLE, suite: { ...NOTHING_TO_SETTLE, alreadyFailing: ['b'] } },
      { quality: 'solved', already_failing: ['b'], suite_pass: true },
    ],
    'another test fails with the real fix too': [ofSuite('unconfirmed'), { quality: null }],
  };
  for (const [title, [findings, expected]] of Object.entries(CASES)) {
    test(`is ${expected.quality} when ${title}`, () => {
      assertFields(decideQuality(findings), expected);
    });
  }

  test('names the problem of the run that failed', () => {
    assert.equal(decideQuality(ofOracle('failed'), 'timeout').reason, 'timeout');
  });

  test('that is withheld names the test and the next command', () => {
    assert.match(decideQuality(ofOracle('unconfirmed')).reason, /"a".*"bakeoff score"/);
  });
});
