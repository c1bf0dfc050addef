import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pairsOf, verdictOf } from '../../rules/summarize/compare.ts';
import {
  median,
  passAll,
  passAny,
  powerSentence,
  rounded,
  signTest,
  wilson,
} from '../../rules/summarize/statistics.ts';

test('the formulas give the known values', () => {
  const intervals = [
    [0, 5],
    [3, 5],
    [5, 5],
    [30, 40],
  ].map(([solved, bugs]) => wilson(solved, bugs).map((end) => rounded(end)));
  assert.deepEqual(intervals, [
    [0, 0.4345],
    [0.2307, 0.8824],
    [0.5655, 1],
    [0.5981, 0.8581],
  ]);
  const ps = [
    [5, 0],
    [6, 0],
    [5, 2],
    [0, 0],
    [2000, 2000],
  ].map(([wins, losses]) => rounded(signTest(wins, losses), 8));
  assert.deepEqual(ps, [0.0625, 0.03125, 0.453125, 1, 1]);
  assert.deepEqual(
    [passAny(2, 5, 2), passAll(2, 5, 2)].map((chance) => rounded(chance)),
    [0.7, 0.1],
  );
  assert.deepEqual([[3, 1, 2], [4, 1], []].map(median), [2, 2.5, null]);
});

test('six wins separate two candidates, but not once a third is compared too', () => {
  const tallies = (key, passes) => [key, new Map([...'123456'].map((bug) => [bug, { passes, trials: 3 }]))];
  const two = pairsOf([tallies('a', 2), tallies('b', 1)]);
  assert.equal(verdictOf(['a', 'b'], two), 'a fixes more of these bugs than any other candidate.');
  const three = pairsOf([tallies('a', 2), tallies('b', 1), tallies('c', 1)]);
  assert.deepEqual([three[0].wins, three[0].p_corrected, three[2].ties], [6, 0.09375, 6]);
  assert.match(three[0].sentence, /cannot tell yet/);
  assert.match(powerSentence(5, 2), /at least 6/);
  assert.match(powerSentence(30, 2), /20 points/);
});
