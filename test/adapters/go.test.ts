import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { go } from '../../adapters/runners/go.ts';
import { scratch, write } from '../rig/repo.ts';

test('the plain line by which Go before 1.24 reports a failed build is understood', async () => {
  const folder = scratch();
  write(folder, { report: 'FAIL\tcalc/b [build failed]\n' });
  const { compileFailed, unloaded } = await go.read(join(folder, 'report'));
  assert.deepEqual({ compileFailed, unloaded }, { compileFailed: true, unloaded: ['calc/b'] });
});
