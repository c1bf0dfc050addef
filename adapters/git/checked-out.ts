import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  type Edits,
  findPathProblem,
  isInside,
  isRegularFile,
  withScratch,
} from '../system/folders.ts';
import { isAttributesFile, writeCheckout } from './attributes.ts';
import type { Repository } from './repository.ts';

/** The only attributes by which a checkout differs from what git stores, with our settings. */
const CONVERTING = /eol=crlf|\bident\b|working-tree-encoding/;

/** What turns a checkout of `baseline` into a checkout of the tree that `edits` make of it. */
export async function asCheckedOut(
  repository: Repository,
  baseline: string,
  edits: Edits,
): Promise<Edits> {
  if (edits.size === 0 || !(await mayConvert(repository, baseline, edits))) return edits;
  const tree = await repository.applyEdits(baseline, edits);
  const withNewRules = [...edits.keys()].filter(isAttributesFile).map(posix.dirname);
  const isAffected = (path: string): boolean =>
    edits.has(path) || withNewRules.some((folder) => isInside(path, folder));
  const files = (await repository.list(tree)).filter(
    (entry) => isRegularFile(entry) && isAffected(entry.path) && !findPathProblem(entry.path),
  );
  const paths = files.map(({ path }) => path);
  return withScratch(async (folder) => {
    await writeCheckout(repository.folder, tree, folder, paths);
    const converted = new Map(edits);
    for (const { path, mode } of files)
      converted.set(path, { mode, content: readFileSync(join(folder, path)) });
    return converted;
  });
}

async function mayConvert(
  repository: Repository,
  baseline: string,
  edits: Edits,
): Promise<boolean> {
  const stored = (await repository.list(baseline)).filter(({ path }) => isAttributesFile(path));
  return [...(await repository.files(stored)), ...edits].some(
    ([path, file]) => isAttributesFile(path) && CONVERTING.test(String(file?.content)),
  );
}
