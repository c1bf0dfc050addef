import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '../src/index.js';

test('tells milliseconds from minutes', () => {
  assert.equal(parse('750ms'), 750);
  assert.equal(parse('2m 20ms'), 120_020);
});
