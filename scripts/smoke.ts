// Smokes every shipped project in a bench of its own. The Rust one is found inside a meta checkout.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../adapters/git/git.ts';
import { rebuildHistory } from '../adapters/git/history.ts';
import { withScratch } from '../adapters/system/folders.ts';

async function metaCheckout(folder: string): Promise<string> {
  const meta = join(folder, 'meta');
  await rebuildHistory(readFileSync('projects/tab/history.mbox', 'utf8'), join(folder, 'tab'));
  await git(['init', '--quiet', meta]);
  await git(
    ['-c', 'protocol.file.allow=always', 'submodule', 'add', join(folder, 'tab'), 'services/tab'],
    {
      cwd: meta,
    },
  );
  return meta;
}

await withScratch(async (folder) => {
  const bench = join(folder, 'bench');
  mkdirSync(bench);
  const flags = { demo: [], tab: ['--repo-dir', await metaCheckout(folder)], bakeoff: [] };
  for (const [project, more] of Object.entries(flags)) {
    const cells = [
      '--project',
      resolve(`projects/${project}/manifest.yaml`),
      '--candidates',
      resolve('candidates.yaml'),
    ];
    const args = [
      '-C',
      bench,
      'smoke',
      ...cells,
      '--candidate',
      'careful',
      '--prepare',
      'all',
      ...more,
    ];
    execFileSync(process.execPath, ['dist/bakeoff.js', ...args], { stdio: 'inherit' });
  }
});
