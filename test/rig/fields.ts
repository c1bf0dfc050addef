import assert from 'node:assert/strict';

/** Compares only the fields that `expected` names. */
export function assertFields(actual, expected) {
  const named = Object.keys(expected).map((name) => [name, actual[name]]);
  assert.deepEqual(Object.fromEntries(named), expected);
}
