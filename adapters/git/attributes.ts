import { join, posix } from 'node:path';
import { withScratch } from '../system/folders.ts';
import type { Call } from '../system/process.ts';
import { git, joinFields, objectFormatOf } from './git.ts';

// A repository of our own ignores attributes, so its trees, edits and patches hold what git stores.
// Files are converted only on their way to or from a folder, and by git itself.

/** git with a private index, for composing a tree. */
export type Staging = (args: string[], options?: Call) => Promise<Buffer>;

export function isAttributesFile(path: string): boolean {
  return posix.basename(path) === '.gitattributes';
}

/** Gives `work` a git that follows attributes, on the objects of `gitFolder`, with `tree` staged. */
export function withAttributes<Value>(
  gitFolder: string,
  tree: string,
  work: (run: Staging) => Promise<Value>,
): Promise<Value> {
  return withScratch(async (scratch) => {
    await git(['init', '--quiet', '--bare', '--template=', objectFormatOf(tree), scratch]);
    const env = { GIT_DIR: scratch, GIT_OBJECT_DIRECTORY: join(gitFolder, 'objects') };
    const run: Staging = (args, options) => git(args, { ...options, env });
    await run(['read-tree', tree]);
    return work(run);
  });
}

/** Writes files of `tree` into `folder`, as a checkout does: all of them, unless `paths` is given. */
export async function writeCheckout(
  gitFolder: string,
  tree: string,
  folder: string,
  paths?: string[],
): Promise<void> {
  const which = paths ? ['-z', '--stdin'] : ['--all'];
  const args = [`--work-tree=${folder}`, 'checkout-index', '--force', ...which];
  await withAttributes(gitFolder, tree, (run) =>
    run(args, { cwd: folder, input: joinFields(paths ?? []) }),
  );
}
