import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import type { Move } from '../../../adapters/syntax/moves.ts';
import type { SourceFile } from '../../../adapters/syntax/syntax.ts';
import { pathsOf } from './roles.ts';

export interface MovedCode extends Move {
  /** What is at the old path now, if the file is still there. */
  rest?: SourceFile;
}

/**
 * The files that git takes for moved, and those most of whose declarations are now in a new file.
 * git compares lines, so it misses a file that was reformatted too.
 */
export async function findMovedCode(
  repository: Repository,
  baseline: string,
  tree: string,
): Promise<MovedCode[]> {
  const byGit = await repository.moves(baseline, tree);
  const moved: MovedCode[] = [...byGit].map(([from, to]) => ({ from, to }));
  const paired = new Set([...byGit].flat());
  const changed = [...pathsOf(await repository.changes(baseline, tree))].filter(
    (path) => !paired.has(path),
  );
  const tracked = pathsOf(await repository.list(baseline));
  const added = await parseAll(
    repository,
    tree,
    changed.filter((path) => !tracked.has(path)),
  );
  if (added.length === 0) return moved;

  const after = await parseAll(
    repository,
    tree,
    changed.filter((path) => tracked.has(path)),
  );
  for (const old of await parseAll(repository, baseline, changed)) {
    const rest = after.find(({ path }) => path === old.path);
    const heir = added.find((file) => hasMostOf(old, file));
    if (heir && !(rest && hasMostOf(old, rest)))
      moved.push({ from: old.path, to: heir.path, rest });
  }
  return moved;
}

function hasMostOf({ path, declarations }: SourceFile, other: SourceFile): boolean {
  if (syntaxFor(path) !== syntaxFor(other.path)) return false;
  const names = new Set(other.declarations.map(({ name }) => name));
  return declarations.filter(({ name }) => names.has(name)).length > declarations.length / 2;
}

/** Those of `paths` that `tree` has, in a language that we read. */
export async function parseAll(
  repository: Repository,
  tree: string,
  paths: string[],
): Promise<SourceFile[]> {
  const texts = await repository.texts(
    tree,
    paths.filter((path) => syntaxFor(path)),
  );
  const files = await Promise.all([...texts].map(([path, text]) => parseSource(path, text)));
  return files.filter((file) => file !== undefined);
}
