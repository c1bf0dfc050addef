import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeScratch } from '../../adapters/folders.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { scratch } from '../rig/repo.ts';

const UNCONFINED = { isolation: 'none', overlay: false };

function createWorkspace(parent, sandbox, snapshot = undefined) {
  const folder = makeScratch(parent);
  return Workspace.create({ sandbox, folder, snapshot, layers: [], tools: [], hidden: [] });
}

test('below a linked temporary folder, tools report the path of the workspace', async () => {
  const link = join(scratch(), 'link');
  symlinkSync(scratch(), link);
  const workspace = await createWorkspace(link, UNCONFINED);
  const { output } = await workspace.run({ script: 'pwd -P', timeoutMs: 60_000 });
  assert.equal(output.trim(), workspace.inside.workspace);
});
