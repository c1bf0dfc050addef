import assert from 'node:assert/strict';
import { test } from 'node:test';
import { conclusionOf, pairsOf } from '../../domain/report/compare.ts';
import {
  median,
  passAll,
  passAny,
  powerSentence,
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
  const tallies = [...'123456'].map((bug) => [bug, { passes, trials: 3 }]);
  return [key, new Map(tallies)];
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

test('with thirty bugs, the report says what difference can be seen', () => {
  assert.match(powerSentence(30, 2), /20 points/);
});
