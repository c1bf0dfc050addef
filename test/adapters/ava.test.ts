import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ava } from '../../adapters/runners/ava.ts';
import { scratch, write } from '../rig/repo.ts';

test('an ava test has the same id whether its file runs alone or with others', async () => {
  const folder = scratch();
  for (const title of ['stays green', 'unit › other › stays green']) {
    write(folder, { report: `TAP version 13\nok 1 - ${title}\n1..1\n` });
    const [{ id, status }] = (await ava.read(join(folder, 'report'))).tests;
    assert.deepEqual([id, status], ['stays green', 'passed']);
  }
});
