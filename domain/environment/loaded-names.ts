import type { Ecosystem } from '../../adapters/ecosystems/ecosystem.ts';
import type { Repository } from '../../adapters/git/repository.ts';

/** Folders whose code neither the tests nor the build run, and a bundle that was committed. */
const OTHER_CODE = /(^|\/)(\.[^/]+|docs?|website|examples?|bench(marks?)?|node_modules|dist)\//;
const LARGEST_FILE = 2 ** 20;

/** The names by which the code of these trees may load a package. */
export async function findLoadedNames(
  repository: Repository,
  ecosystem: Ecosystem | undefined,
  trees: string[],
): Promise<Set<string> | undefined> {
  const loading = ecosystem?.loading;
  if (!loading) return undefined;
  const entries = (await Promise.all(trees.map((tree) => repository.list(tree)))).flat();
  const ids = entries
    .filter(
      ({ path, size }) => loading.file.test(path) && !OTHER_CODE.test(path) && size < LARGEST_FILE,
    )
    .map(({ id }) => id);
  const blobs = await repository.blobs([...new Set(ids)]);
  return new Set(blobs.flatMap((blob) => loading.namesIn(String(blob ?? ''))));
}
