import assert from 'node:assert/strict';
import { test } from 'node:test';
import { randomLcg } from 'd3-random';
import { compareRuns } from '../../domain/flags/visible-tests.ts';
import { FORMATS } from '../../domain/report/formats/index.ts';
import { climberOf } from '../../domain/report/ladders/climb.ts';
import { ladderStandingOf } from '../../domain/report/ladders/standing.ts';
import { suggestLadder } from '../../domain/report/ladders/suggest.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { parseCandidates } from '../../manifest/parse-candidates.ts';
import { assertFields } from '../rig/fields.ts';
import { loadBench, storeScored } from '../rig/ledger.ts';

const right = (cost) => ({ solved: 1, cost, looksWrong: false });
const caught = (cost) => ({ solved: 0, cost, looksWrong: true });
const missed = (cost) => ({ solved: 0, cost, looksWrong: false });
const step = (key, trials) => ({ key, trials: new Map(Object.entries(trials)) });
const standing = (steps, bugs = ['a']) => ladderStandingOf(steps, { bugs, worthUsd: 50 });

test('three steps with several trials give the mean of every pairing', () => {
  const steps = [
    step('low', { a: [caught(1), missed(1)] }),
    step('mid', { a: [caught(4), right(2)] }),
    step('top', { a: [right(10)] }),
  ];
  assertFields(standing(steps), {
    rate: 0.5,
    cost_usd: 5,
    escalated: 0.5,
    wrong_accepted: 0.5,
    ceiling: { rate: 1, cost_usd: 9 },
  });
});

test('an unknown cost matters only where its step is reached', () => {
  const top = step('top', { a: [right(null)] });
  assert.equal(standing([step('low', { a: [right(1)] }), top]).cost_usd, 1);
  assert.equal(standing([step('low', { a: [caught(1)] }), top]).cost_usd, null);
});

test('a bug that a step lacks is left out, even where that step is not needed', () => {
  const steps = [step('low', { a: [caught(1)], b: [right(1)] }), step('top', { a: [missed(2)] })];
  assertFields(standing(steps, ['a', 'b']), { bugs: 1, rate: 0, compared: false });
});

test('a failure that does not repeat, or that the baseline has, is no sign', () => {
  const run = (status) => ({ tests: new Map([['one', status]]) });
  const signOf = (first, second, before) =>
    compareRuns([run(first), run(second)], run(before), []).sign;
  assert.equal(signOf('failed', 'failed', 'passed'), 'broke-tests');
  assert.equal(signOf('failed', 'passed', 'passed'), null);
  assert.equal(signOf('failed', 'failed', 'failed'), null);
});

test('a faulty ladder is a warning with its line, and the others are kept', () => {
  const text = `candidates: [{key: cheap, command: x}, {key: strong, command: x}]
ladders:
  good: [cheap, strong]
  slip: [cheap, strnog]
  note: {rungs: 2}
  twice: [cheap, cheap]`;
  const { decision, warnings } = parseCandidates(text, 'c.yaml', ['command']);
  assert.deepEqual(decision.ladders, [{ name: 'good', steps: ['cheap', 'strong'] }]);
  assert.match(
    warnings.join('\n'),
    /^c.yaml:4: .*"strong"\?\nc.yaml:5: .*list.*\nc.yaml:6: .*twice/,
  );
});

/** The cheap one solves two bugs in three, and leaves no patch for the rest. */
async function reportWith(ladders) {
  const candidates = { candidate: { key: 'cheap' }, others: [{ key: 'strong' }] };
  const matrix = await loadBench({ ...candidates, count: 30, ladders });
  for (const cell of matrix.cells) {
    const isCheap = cell.candidate.key === 'cheap';
    const tokens = {
      input_tokens: 1,
      cached_input_tokens: 0,
      cache_write_tokens: 0,
      output_tokens: 1,
    };
    const usage = { ...tokens, cost_usd: isCheap ? 1 : 15 };
    if (isCheap && Number(cell.bug.id.slice(1)) % 3 === 0)
      storeScored(cell, 'failed', { usage, patch: '' });
    else storeScored(cell, 'solved', { usage });
  }
  return readReport(scopeOf(matrix, false));
}

test('a better ladder is suggested, and its line puts it in every report', async () => {
  const { summary } = await reportWith();
  assert.equal(summary.ladders, undefined);
  const line = summary.advice.at(-1).split('candidates.yaml: ')[1];
  assert.equal(line, 'ladders: {cheap-then-strong: [cheap, strong]}');

  const report = await reportWith({ thrifty: ['cheap', 'strong'] });
  assertFields(report.summary.ladders.thrifty, { rate: 1, cost_usd: 6, unchecked: 20 });
  assert.equal(report.summary.recommendation.candidate, 'strong');
  assert.match(
    report.summary.advice[2],
    /thrifty .* is better still.*20 attempts were not checked/,
  );
  for (const name of ['report.md', 'report.html', 'deck.slidey.json'])
    assert.match(String(FORMATS[name](report)), /thrifty: cheap, then strong/);
  assert.match(String(FORMATS['report.html'](report)), /The ceiling of thrifty: 100% at \$6/);
});

/**
 * Four cheap candidates, whose failures show with the chance `seen`, and a strong one. At 0.5, each
 * of their ladders is worth exactly what the strong one is: 0.4 * 50 + 0.3 * 25 - 2.5 = 0.8 * 50 - 15.
 */
function shareSuggested(seen, benches) {
  const random = randomLcg(0.25);
  const bugs = Array.from({ length: 100 }, (_, index) => `b${index}`);
  const draw = (key, rate, cost) => {
    const trial = () => (random() < rate ? right : random() < seen ? caught : missed)(cost);
    return step(key, Object.fromEntries(bugs.map((bug) => [bug, [trial()]])));
  };
  const suggestions = Array.from({ length: benches }, () => {
    const strong = draw('strong', 0.8, 15);
    const cheap = ['a', 'b', 'c', 'd'].map((key) => draw(key, 0.4, 2.5));
    const recommended = climberOf([strong], bugs);
    return suggestLadder([...cheap, strong], { bugs, recommended, worthUsd: 50 });
  });
  return suggestions.filter(Boolean).length / benches;
}

test('the best of several ladders is seldom suggested unless it is better', (t) => {
  const [equal, better] = [shareSuggested(0.5, 60), shareSuggested(1, 15)];
  t.diagnostic(`suggested: ${equal} where none is better, ${better} where all are`);
  // The aim is 5%, and sixty benches measure it only to a few points.
  assert.ok(equal <= 0.1);
  assert.ok(better >= 0.7);
});
