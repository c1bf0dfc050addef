import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { fileStem } from '../../../adapters/syntax/syntax.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { mayHoldTests } from './inline-tests.ts';
import { LoaderIndex } from './loaders.ts';
import { certainTestMatcher, protectedMatcher, testMatcher } from './names.ts';
import { type FileRoles, openRoles, pathsOf } from './roles.ts';

/** The paths at which `tree` changes what judges it. `oracleFiles` are where the oracle goes. */
export async function findEditsToJudges(
  bug: Bug,
  resolved: ResolvedBug,
  tree: string,
  oracleFiles: string[],
): Promise<string[]> {
  const { mirror } = bug;
  const roles = await openRoles(bug, resolved);
  const edited = [...pathsOf(await mirror.changes(resolved.baseline, tree))];
  const sorter = new EditSorter(bug, roles, {
    known: new Set([...pathsOf(await mirror.list(resolved.baseline)), ...roles.paths]),
    ofFix: pathsOf(await mirror.changes(resolved.baseline, resolved.reference)),
    ofOracle: [...oracleFiles, ...resolved.support],
  });
  await roles.loaders.readAll(edited);
  const judges = new Set<string>();
  for (const path of edited) if (await sorter.judges(path)) judges.add(path);

  // A new file may be named like a test, and yet be loaded by the patch's own source.
  const source = new Set(edited.filter((path) => !judges.has(path)));
  const named = [...judges].filter((path) => sorter.isOnlyNamedLikeTest(path));
  for (const [path, loaders] of await new LoaderIndex(mirror, tree, []).findLoadersOfAll(named)) {
    if (loaders.some((one) => source.has(one.path) && !one.byTestsOnly && !one.byFolder))
      judges.delete(path);
  }
  return [...judges];
}

class EditSorter {
  constructor(
    private readonly bug: Bug,
    private readonly roles: FileRoles,
    private readonly paths: { known: Set<string>; ofFix: Set<string>; ofOracle: string[] },
  ) {}

  async judges(path: string): Promise<boolean> {
    const { settings } = this.bug;
    if (this.paths.ofFix.has(path)) return false;
    if (this.isInOraclesWay(path) || protectedMatcher(settings)(path)) return true;
    if (this.roles.ofCommand.has(path)) return true;
    if (this.paths.known.has(path)) return this.roles.judges(path);
    return certainTestMatcher(settings)(path) || testMatcher(settings)(path) || this.shadows(path);
  }

  isOnlyNamedLikeTest(path: string): boolean {
    const { settings } = this.bug;
    if (this.paths.known.has(path) || this.isInOraclesWay(path)) return false;
    if (certainTestMatcher(settings)(path) || protectedMatcher(settings)(path)) return false;
    return testMatcher(settings)(path) && this.namesakesOf(path).length === 0;
  }

  /** A file or link in place of one of its folders would send the oracle elsewhere. */
  private isInOraclesWay(path: string): boolean {
    return this.paths.ofOracle.some((file) => {
      if (path === file) return !mayHoldTests(this.bug, file);
      return file.startsWith(`${path}/`) || path.startsWith(`${file}/`);
    });
  }

  /** A new file could be loaded in place of a helper, or as a part of a package of helpers. */
  private async shadows(path: string): Promise<boolean> {
    const folder = posix.dirname(path);
    const namesakes = this.namesakesOf(path);
    // A folder of nothing but tests, such as one that a module was moved out of, shows nothing.
    const neighbours = this.roles.paths.filter(
      (other) => posix.dirname(other) === folder && !testMatcher(this.bug.settings)(other),
    );
    const shadowed = namesakes.length > 0 || folder === '.' ? namesakes : neighbours;
    for (const other of shadowed) if (!(await this.roles.judges(other))) return false;
    return shadowed.length > 0;
  }

  private namesakesOf(path: string): string[] {
    const module = moduleOf(path);
    return this.roles.paths.filter(
      (other) => other.startsWith(module) && moduleOf(other) === module,
    );
  }
}

/** The path by which a file is imported. */
function moduleOf(path: string): string {
  if (syntaxFor(path)?.standsForFolder?.(path)) return posix.dirname(path);
  return posix.join(posix.dirname(path), fileStem(path));
}
