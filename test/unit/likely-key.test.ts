import assert from 'node:assert/strict';
import { test } from 'node:test';
import { keyFor } from '../../domain/mining/likely-key.ts';

for (const [error, advice] of [
  ['Error: getaddrinfo ENOTFOUND db', /^Set services/],
  ["ModuleNotFoundError: No module named 'yaml'", /^Set install/],
  ["FileNotFoundError: [Errno 2] No such file or directory: 'curl-config'", /headers/],
  ['Error: pg_config executable not found.', /headers/],
]) {
  test(`the advice for "${error}"`, () => assert.match(keyFor(error), advice));
}
