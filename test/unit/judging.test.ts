import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { compareRepeats, NOTHING_TO_SETTLE } from '../../domain/judge/doubt.ts';
import {
  findFailToPass,
  findGuards,
  isSuiteUsable,
  whyNotGreen,
  whyNotRed,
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

describe('proofs', () => {
  test('a test that fails without the fix and passes in the suite with it is fail-to-pass', () => {
    assert.deepEqual(findFailToPass(RED, { suite: run({ a: 'passed', b: 'passed' }) }), ['a']);
  });

  test('every test of an oracle that does not build without the fix is fail-to-pass', () => {
    assert.deepEqual(findFailToPass(run({}, 'build-failed'), { oracle: GREEN }), ['a']);
  });

  test('a test is not RED for a command that could not run', () => {
    assert.deepEqual(findFailToPass(run({}, 'could-not-run'), { oracle: GREEN }), []);
  });

  test('a test that passes alone and fails in the suite is not fail-to-pass', () => {
    assert.deepEqual(findFailToPass(RED, { oracle: GREEN, suite: RED }), []);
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
    assert.deepEqual(findGuards({ suite, oracle: run({ f: 'passed' }) }, ['a']), {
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
    return { asked, selected: give('alone', alone), whole: give('whole', whole) };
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

  test('a test whose name differs in each run varies', () => {
    assert.equal(steadinessOf('t1', [run({ t2: 'passed' }), run({ t3: 'passed' })]), 'varies');
  });

  test('a test whose name has changed for good fails', () => {
    assert.equal(steadinessOf('t1', [run({ t2: 'passed' }), run({ t2: 'passed' })]), 'fails');
  });
});

describe('a verdict', () => {
  const proof = { fail_to_pass: ['a'], pass_to_pass: ['b'] };
  const ofOracle = (withFix, withAttempt) => ({
    oracle: compareRepeats(['a'], withFix, withAttempt),
  });

  function ofSuite(withFix, withAttempt, alreadyFailing = []) {
    const runs = (statuses) => statuses.map((status) => run({ b: status }));
    const settled = compareRepeats(['b'], runs(withFix), runs(withAttempt));
    return { oracle: NOTHING_TO_SETTLE, suite: { ...settled, alreadyFailing } };
  }

  const CASES = {
    'nothing fails': [{ oracle: NOTHING_TO_SETTLE }, { quality: 'solved', suite_pass: null }],
    'the oracle fails, and passes with the real fix': [
      ofOracle([GREEN], [RED]),
      { quality: 'failed', reason: 'oracle-failed', failed: ['a'], suite_pass: null },
    ],
    'the oracle fails with the real fix too': [ofOracle([RED], [RED]), { quality: null }],
    'the oracle passes in every repeat': [
      ofOracle([RED], [GREEN]),
      { quality: 'solved', flaky: ['a'] },
    ],
    'the whole oracle varies with the attempt alone': [
      ofOracle([GREEN, GREEN], [GREEN, RED]),
      { quality: 'failed' },
    ],
    'the whole oracle varies with the real fix': [
      ofOracle([GREEN, RED], [RED, RED]),
      { quality: null },
    ],
    'another test breaks': [
      ofSuite(['passed'], ['failed']),
      { quality: 'partial', reason: 'broke-other-tests', broke: ['b'], suite_pass: false },
    ],
    'another test varies': [
      ofSuite(['passed', 'failed'], ['failed']),
      { quality: 'solved', flaky: ['b'] },
    ],
    'another test failed at the baseline too': [
      ofSuite(['passed'], ['failed'], ['b']),
      { quality: 'solved', already_failing: ['b'], suite_pass: true },
    ],
    'another test fails with the real fix too': [
      ofSuite(['failed'], ['failed']),
      { quality: null },
    ],
  };
  for (const [title, [findings, expected]] of Object.entries(CASES)) {
    test(`is ${expected.quality} when ${title}`, () => {
      assertFields(decideQuality(findings, proof), expected);
    });
  }

  test('names the problem of the run that failed', () => {
    assert.equal(decideQuality(ofOracle([GREEN], [RED]), proof, 'timeout').reason, 'timeout');
  });

  test('that is withheld names the test and the next command', () => {
    assert.match(decideQuality(ofOracle([RED], [RED]), proof).reason, /"a".*"bakeoff score"/);
  });
});
