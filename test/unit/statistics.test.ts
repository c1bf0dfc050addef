import assert from 'node:assert/strict';
import { test } from 'node:test';
import { randomLcg } from 'd3-random';
import { conclusionOf, pairsOf } from '../../domain/report/pairs.ts';
import { powerSentence } from '../../domain/report/power.ts';
import {
  meanInterval,
  median,
  pairedRateInterval,
  passAll,
  passAny,
  rounded,
  signTest,
  wilson,
} from '../../domain/report/statistics.ts';

for (const [solved, bugs, interval] of [
  [0, 5, [0, 0.4345]],
  [3, 5, [0.2307, 0.8824]],
  [5, 5, [0.5655, 1]],
  [30, 40, [0.5981, 0.8581]],
]) {
  test(`the Wilson interval for ${solved} of ${bugs} is ${interval.join(' to ')}`, () => {
    const ends = wilson(solved, bugs).map((end) => rounded(end));
    assert.deepEqual(ends, interval);
  });
}

for (const [wins, losses, p] of [
  [5, 0, 0.0625],
  [6, 0, 0.03125],
  [5, 2, 0.453125],
  [0, 0, 1],
  [2000, 2000, 1],
]) {
  test(`the sign test gives ${p} for ${wins} wins and ${losses} losses`, () => {
    assert.equal(rounded(signTest(wins, losses), 8), p);
  });
}

test('with 2 passes in 5 trials, the chance that one of two passes is 0.7', () => {
  assert.equal(rounded(passAny(2, 5, 2)), 0.7);
});

test('with 2 passes in 5 trials, the chance that both of two pass is 0.1', () => {
  assert.equal(rounded(passAll(2, 5, 2)), 0.1);
});

for (const [values, middle] of [
  [[3, 1, 2], 2],
  [[4, 1], 2.5],
  [[], null],
]) {
  test(`the median of [${values}] is ${middle}`, () => assert.equal(median(values), middle));
}

/** A candidate that passed so many of three trials on each of six bugs. */
function onSixBugs(key, passes) {
  const outcomes = [...'123456'].map((bug) => [bug, { solved: passes / 3, cost: null }]);
  return { key, outcomes: new Map(outcomes) };
}

const threeCandidates = () => pairsOf([onSixBugs('a', 2), onSixBugs('b', 1), onSixBugs('c', 1)]);

test('six wins separate two candidates', () => {
  const pairs = pairsOf([onSixBugs('a', 2), onSixBugs('b', 1)]);
  assert.equal(
    conclusionOf(['a', 'b'], pairs),
    'a fixes more of these bugs than any other candidate.',
  );
});

test('six wins are not enough once a third candidate is compared too', () => {
  const [pair] = threeCandidates();
  assert.deepEqual([pair.wins, pair.p_corrected], [6, 0.09375]);
  assert.match(pair.sentence, /cannot tell yet/);
});

test('equal results count as ties', () => assert.equal(threeCandidates()[2].ties, 6));

test('with five bugs, the report says how many are needed', () => {
  assert.match(powerSentence(5, 2), /at least 6/);
});

test('the gap that is stated is found 80% of the time', () => {
  const points = Number(powerSentence(30, 2).match(/gap of (\d+) points 80%/)[1]);
  const random = randomLcg(0.1);
  const isFound = (gap) => {
    const draws = Array.from({ length: 30 }, random);
    const losses = draws.filter((draw) => draw < 0.1).length;
    const wins = draws.filter((draw) => draw > 0.9 - gap / 100).length;
    return wins > losses && signTest(wins, losses) < 0.05;
  };
  const shareFound = (gap) => Array(4000).fill(gap).filter(isFound).length / 4000;
  assert.ok(shareFound(points) > 0.78 && shareFound(points - 3) < 0.8, String(points));
});

test("the interval of a mean is Student's", () => {
  const ends = (values) => meanInterval(values).map((end) => rounded(end, 2));
  assert.deepEqual(ends([1, 2, 3]), [-0.48, 4.48]);
  assert.deepEqual(ends([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), [3.33, 7.67]);
});

test('two that agree on ten bugs may still differ', () => {
  assert.deepEqual(
    pairedRateInterval(Array(10).fill(0)).map((end) => rounded(end, 2)),
    [-0.23, 0.23],
  );
});
