import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compareOracle, compareSuite } from '../../domain/judge/proof.ts';
import { byId } from '../../domain/judge/test-run.ts';
import { judgementOf } from '../../domain/judge/verdict.ts';
import { assertFields } from '../rig/fields.ts';

function run(statuses, problem) {
  const tests = new Map(Object.entries(statuses));
  return { command: 'test', exitCode: 0, output: '', tests, problem };
}

const RED = run({ a: 'failed' });
const GREEN = run({ a: 'passed' });

test('a test that fails without the fix and passes with it arms a bug', () => {
  assert.deepEqual(compareOracle([RED], [GREEN]), {
    fail_to_pass: ['a'],
    flaky: [],
    red: 'assertion',
  });
});

test('an oracle that does not build without the fix is red by compilation', () => {
  assertFields(compareOracle([run({}, 'build-failed')], [GREEN]), {
    fail_to_pass: ['a'],
    red: 'compile',
  });
});

for (const [reason, noop, reference] of [
  ['green-at-baseline', [GREEN], [GREEN]],
  ['red-at-fix', [RED], [RED]],
  ['flaky', [RED, RED], [GREEN, RED]],
  ['no-tests', [run({})], [run({})]],
  ['timeout', [run({}, 'timeout')], [GREEN]],
]) {
  test(`an oracle is refused as ${reason}`, () => {
    assert.deepEqual(compareOracle(noop, reference), { reason });
  });
}

test('a fix must keep only the tests that pass in every run', () => {
  const baseline = run({ a: 'passed', b: 'failed', c: 'passed' });
  const reference = ['passed', 'failed'].map((c) => run({ a: 'passed', b: 'passed', c }));
  assert.deepEqual(compareSuite(baseline, reference), { pass_to_pass: ['a'], flaky: ['c'] });
});

for (const [what, oracle, suite, quality, reason] of [
  ['passes every test', GREEN, [run({ b: 'passed' })], 'solved', 'passed'],
  ['breaks another test', GREEN, [run({ b: 'failed' })], 'partial', 'broke-other-tests'],
  ['fails the oracle', RED, [], 'failed', 'oracle-failed'],
  ['skips the oracle', run({ a: 'skipped' }), [], 'failed', 'oracle-failed'],
  ['hangs the oracle', run({}, 'timeout'), [], 'failed', 'timeout'],
]) {
  test(`a patch that ${what} is ${quality}`, () => {
    const examination = { oracle: [oracle], suite, ignored: [], testsFrom: 'fix' };
    const proof = { fail_to_pass: ['a'], pass_to_pass: ['b'] };
    assertFields(judgementOf(examination, proof), { quality, reason });
  });
}

test('tests that share a name all fail if one does', () => {
  const results = ['passed', 'failed'].map((status) => ({ id: 'a', status }));
  assert.deepEqual(Object.fromEntries(byId(results)), { a: 'failed', 'a #2': 'failed' });
});
