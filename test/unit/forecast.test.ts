import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findSecondsLeft, forecastOf, secondsPerTry } from '../../domain/mining/forecast.ts';

test('the wait for the first install does not slow the forecast', () => {
  assert.equal(secondsPerTry([100, 105, 110, 115, 120]), 5);
  assert.equal(secondsPerTry([100]), 100);
});

test('the share that has armed so far is expected of the rest, by kind', () => {
  const funnel = { tried: 6, armed: 3, kinds: { fix: 2, feature: 1 } };
  const waiting = ['fix', 'fix', 'other', 'other', 'feature', 'feature', 'chore', 'chore'];
  assert.deepEqual(forecastOf(funnel, { secondsPerTry: 10, room: 2, waiting: 8 }, waiting), {
    tasks: { fix: 4, feature: 2 },
    seconds_left: 40,
  });
});

test('one rejection gives no estimate of the time left', () => {
  const pace = { secondsPerTry: 50, room: 2, waiting: 1200 };
  assert.equal(findSecondsLeft({ tried: 1, armed: 0 }, pace), undefined);
  assert.equal(findSecondsLeft({ tried: 2, armed: 1 }, pace), 200);
  assert.equal(findSecondsLeft({ tried: 5, armed: 0 }, pace), 60_000);
});
