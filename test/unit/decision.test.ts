import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nextBugs, standingOf } from '../../domain/report/decision/batches.ts';
import { decisionOf } from '../../domain/report/decision/decision.ts';
import { standingText } from '../../domain/report/decision/sentences.ts';
import { assertFields } from '../rig/fields.ts';

/** A character for each bug: 1 is solved, 0 is not, and "." was not attempted. */
function entrant(key, results, cost = 1) {
  const outcomes = [...results].flatMap((result, index) =>
    result === '.' ? [] : [[`calc/b${index}`, { solved: Number(result), cost }]],
  );
  return { key, outcomes: new Map(outcomes) };
}

const decide = (entrants, settings = {}) => decisionOf(entrants, settings);
const all = (count) => '1'.repeat(count);
const none = (count) => '0'.repeat(count);

test('four wins and no loss give the probability of the beta distribution, 0.9375', () => {
  const { recommendation, advice } = decide([entrant('a', '11111'), entrant('b', '10000')]);
  assertFields(recommendation, { candidate: 'a', bugs: 5, decided: true, break_even_usd: null });
  assert.ok(Math.abs(recommendation.probability - 0.9375) < 0.012);
  assert.match(advice[0], /^Use a: /);
});

test('under five shared bugs there is no recommendation', () => {
  const { recommendation, advice } = decide([entrant('a', '11111'), entrant('b', '0000.')]);
  assert.equal(recommendation, null);
  assert.match(advice[0], /share 4 bugs/);
});

test('of two that solve everything, the cheaper is the best bet', () => {
  const pair = [entrant('dear', all(30), 1.4), entrant('cheap', all(30), 0.25)];
  const { recommendation, advice } = decide(pair, { bugsPerMonth: 200 });
  assertFields(recommendation, { candidate: 'cheap', decided: false, monthly_cost_usd: 50 });
  assert.match(advice.join('\n'), /^Best bet: cheap, .*\nAbout \d+ more bugs, for about \$/);
});

test('as many more bugs as it asks for do settle it', () => {
  const pair = (times) => [
    entrant('a', '1111111000'.repeat(times)),
    entrant('b', '1111000100'.repeat(times)),
  ];
  const { more_bugs: more, more_usd: usd } = decide(pair(1)).recommendation;
  assert.equal(usd, more * 2);
  assert.ok(decide(pair(1 + Math.ceil(more / 10))).recommendation.decided);
  assert.ok(!decide(pair(Math.floor(more / 10))).recommendation.decided);
});

test('two that are level are too close to matter', () => {
  const { advice } = decide([entrant('a', '110010'), entrant('b', '011001')]);
  assert.match(advice[1], /too close to matter/);
});

test('the choice flips at the worth that is stated', () => {
  const field = [
    entrant('a', all(10), 3),
    entrant('b', '1111111000', 1),
    entrant('c', none(10), 0.5),
  ];
  const { break_even_usd: flip, break_even_candidate: other } = decide(field).recommendation;
  const choiceAt = (worthUsd) => decide(field, { worthUsd }).recommendation.candidate;
  assert.deepEqual([other, choiceAt(flip + 0.02), choiceAt(flip - 0.02)], ['b', 'a', 'b']);
});

test('one unknown cost leaves all costs out, and the advice says so', () => {
  const { recommendation, advice } = decide([
    entrant('a', all(6), 45),
    entrant('b', none(6), null),
  ]);
  assertFields(recommendation, { candidate: 'a', costs_counted: false, break_even_usd: null });
  assert.match(advice.join(), /Costs are left out/);
});

test('where nobody solved anything, nobody is recommended', () => {
  const field = [entrant('idle', none(8), 0.01), entrant('tries', none(8), 15)];
  assertFields(decide(field), {
    recommendation: null,
    advice: ['No candidate is recommended: none solved any of the 8 shared bugs.'],
  });
  assert.match(standingText(standingOf(field, 50)), /no candidate is worth its cost/);
});

test('nobody is recommended whose fixes cost more than they are worth', () => {
  const field = [entrant('a', '11110000', 30), entrant('b', '10000000', 9)];
  const { recommendation, advice } = decide(field);
  assert.equal(recommendation, null);
  assert.match(advice.join('\n'), /a solved 50% of them, at \$60.00 a fix/);
  assert.equal(decide(field, { worthUsd: 65 }).recommendation.candidate, 'a');
});

test("a rival's unknown cost does not excuse one that is known to be too high", () => {
  const field = [entrant('a', all(6), 900), entrant('b', none(6), null)];
  assert.equal(decide(field).recommendation, null);
});

test('one that solved nothing is passed over, however good its odds', () => {
  const { recommendation, advice } = decide([
    entrant('idle', none(8), 0.01),
    entrant('tries', '10000000', 6),
  ]);
  assertFields(recommendation, { candidate: 'tries', decided: false, break_even_usd: null });
  assert.match(advice.at(-1), /idle has better odds, but it solved nothing/);
});

test("one that has attempted few bugs does not shrink the others' sample", () => {
  const field = [entrant('a', all(20)), entrant('b', none(20)), entrant('late', '111')];
  assertFields(decide(field).recommendation, {
    bugs: 20,
    apart: [{ candidate: 'late', bugs: 3, reason: 'too-few-bugs' }],
  });
});

test('one that lacks a single bug is still compared', () => {
  const field = [entrant('a', all(20)), entrant('b', all(20)), entrant('c', all(19))];
  assertFields(decide(field).recommendation, { bugs: 19, apart: [] });
});

test('one that was dropped is shown apart', () => {
  const field = [entrant('a', all(20)), entrant('b', all(20)), entrant('c', none(15))];
  assertFields(decide(field).recommendation, {
    bugs: 20,
    apart: [{ candidate: 'c', bugs: 15, reason: 'out-of-the-running' }],
  });
});

test('against a baseline, it says what switching gains and which bugs changed hands', () => {
  const pair = [entrant('new', '1111111110', 2), entrant('old', '0000111111', 1)];
  const { against_baseline, advice } = decide(pair, { baseline: 'old', bugsPerMonth: 10 });
  assertFields(against_baseline[0], { gain_usd: 14, only_b: ['calc/b9'] });
  assert.equal(against_baseline[0].only_a.length, 4);
  assert.match(
    advice.at(-1),
    /from old to new gains \$14.00 a bug \(\$140.00 a month\): \+30 points/,
  );
});

test('nobody is dropped before the tenth bug', () => {
  const standing = (count) => standingOf([entrant('a', all(count)), entrant('b', none(count))], 50);
  assertFields(standing(9), { contenders: ['a', 'b'], isSettled: false });
  assertFields(standing(10), { contenders: ['a'], isSettled: true });
});

test('a candidate that was added later is waited for', () => {
  const field = [entrant('a', all(20)), entrant('b', none(20)), entrant('late', '')];
  assertFields(standingOf(field, 50), { contenders: ['a', 'b', 'late'], isSettled: false });
});

test('the order of bugs does not depend on that of the manifest', () => {
  const bugs = [...'abcdefghij'];
  const first = nextBugs(bugs, bugs);
  assert.deepEqual(nextBugs(bugs.toReversed(), bugs), first);
  assert.notDeepEqual(first, bugs.slice(0, 5));
  const interrupted = bugs.filter((bug) => bug !== first[0]);
  assert.deepEqual(nextBugs(bugs, interrupted), first.slice(1));
});
