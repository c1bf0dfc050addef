import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SANDBOXES } from '../../adapters/sandbox/index.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { makeScratch } from '../../adapters/system/folders.ts';
import { needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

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

const file = (text) => ({ mode: '100644', content: Buffer.from(text) });
const link = (target) => ({ mode: '120000', content: Buffer.from(target) });

/** [the edits, the path that must then read "new"] */
const REPLACEMENTS = {
  'a file by a folder': [{ file: null, 'file/deep/a': file('new') }, 'file/deep/a'],
  'a file by a link': [{ file: link('other'), other: file('new') }, 'file'],
  'a folder by a file': [{ folder: file('new'), 'folder/a': null }, 'folder'],
  'a folder by a link': [{ folder: link('b'), 'folder/a': null, b: file('new') }, 'folder'],
  'a link by a folder': [{ link: null, 'link/a': file('new') }, 'link/a'],
  'a link by a file': [{ link: file('new') }, 'link'],
  'a file whose deletion was dropped by a folder': [{ 'file/a': file('new') }, 'file/a'],
};

for (const isolation of ['none', 'bubblewrap']) {
  const options = isolation === 'none' ? {} : needs('bwrap');

  test(`edits that replace one kind of entry by another (${isolation})`, options, async (t) => {
    const snapshot = scratch();
    write(snapshot, { file: 'old', 'folder/a': 'old' });
    symlinkSync('folder', join(snapshot, 'link'));
    const sandbox = await SANDBOXES[isolation].probe(scratch());

    for (const [name, [edits, path]] of Object.entries(REPLACEMENTS)) {
      await t.test(name, async () => {
        const workspace = await createWorkspace(scratch(), sandbox, snapshot);
        await workspace.apply(new Map(Object.entries(edits)));
        const { output } = await workspace.run({ script: `cat ${path}`, timeoutMs: 60_000 });
        assert.equal(output, 'new');
      });
    }
  });
}
