import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withScratch } from '../system/folders.ts';
import { git } from './git.ts';

/**
 * Builds a repository in `folder` from a history kept as text: a series of `git format-patch`
 * mails. The same text always gives the same commits.
 */
export function rebuildHistory(mails: string, folder: string): Promise<void> {
  return withScratch(async (scratch) => {
    const draft = join(scratch, 'repository');
    await git(['init', '--quiet', '--template=', '--initial-branch=main', draft]);
    await git(['am', '--quiet', '--committer-date-is-author-date', '--whitespace=nowarn'], {
      cwd: draft,
      input: mails,
    });
    renameSync(draft, folder);
  }, dirname(folder));
}
