import { posix } from 'node:path';
import { isInstalledPath, settingsFileFor, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Edits } from '../../../adapters/folders.ts';
import { fileStem } from '../../../adapters/syntax/syntax.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { mayHoldTests } from './inline-tests.ts';
import { LoaderIndex } from './loaders.ts';
import {
  certainTestMatcher,
  configurationMatcher,
  isNamedLikeHelper,
  matcher,
  testMatcher,
} from './names.ts';
import { type FileRoles, openRoles, type Role } from './roles.ts';

/** The role of each path that a patch changes. */
export type EditRoles = Map<string, Role>;

export interface Patch {
  /** The tree that it makes of the baseline. */
  tree: string;
  edits: Edits;
}

/** Decides which of a patch's edits count. `oracleFiles` are the paths where the oracle goes. */
export async function sortEdits(
  bug: Bug,
  resolved: ResolvedBug,
  patch: Patch,
  oracleFiles: string[],
): Promise<EditRoles> {
  const sorter = new EditSorter(bug, await openRoles(bug, resolved), patch, {
    baseline: pathsOf(await bug.mirror.list(resolved.baseline)),
    ofFix: pathsOf(await bug.mirror.changes(resolved.baseline, resolved.reference)),
    ofOracle: [...oracleFiles, ...resolved.support],
  });
  return sorter.sortAll();
}

function pathsOf(entries: { path: string }[]): Set<string> {
  return new Set(entries.map(({ path }) => path));
}

class EditSorter {
  constructor(
    private readonly bug: Bug,
    private readonly roles: FileRoles,
    private readonly patch: Patch,
    private readonly paths: { baseline: Set<string>; ofFix: Set<string>; ofOracle: string[] },
  ) {}

  async sortAll(): Promise<EditRoles> {
    const sorted: EditRoles = new Map();
    for (const path of this.patch.edits.keys()) sorted.set(path, await this.sort(path));
    const source = [...sorted.keys()].filter((path) => sorted.get(path) === 'source');
    for (const [path, role] of sorted) {
      if (role === 'doubtful' && (await this.isCaller(path, source))) sorted.set(path, 'source');
      if (role === 'judge' && (await this.isNewModule(path, source))) sorted.set(path, 'source');
    }
    return sorted;
  }

  private async sort(path: string): Promise<Role> {
    const { settings } = this.bug;
    if (this.paths.ofFix.has(path)) return 'source';
    if (this.isInOraclesWay(path)) return 'judge';
    if (configurationMatcher(settings)(path))
      return this.isEditableByKey(path) ? 'source' : 'judge';
    if (this.roles.paths.includes(path)) return this.roles.find(path);
    return testMatcher(settings)(path) ? 'judge' : this.findRoleOfShadowed(path);
  }

  /** A file or link in place of one of its folders would send the oracle elsewhere. */
  private isInOraclesWay(path: string): boolean {
    return this.paths.ofOracle.some((file) => {
      if (path === file) return !mayHoldTests(this.bug, file);
      return file.startsWith(`${path}/`) || path.startsWith(`${file}/`);
    });
  }

  private isEditableByKey(path: string): boolean {
    if (!settingsFileFor(path)?.isAlwaysEditable || !this.paths.baseline.has(path)) return false;
    const { settings } = this.bug;
    const isProtected = matcher(settings.protect)(path) || testMatcher(settings)(path);
    return !isProtected && !isInstalledPath(path);
  }

  /** A new file could be loaded in place of a helper, or as a part of a package of helpers. */
  private async findRoleOfShadowed(path: string): Promise<Role> {
    const folder = posix.dirname(path);
    const namesakes = this.roles.paths.filter((other) => moduleOf(other) === moduleOf(path));
    const neighbours = this.roles.paths.filter((other) => posix.dirname(other) === folder);
    const shadowed = namesakes.length > 0 || folder === '.' ? namesakes : neighbours;
    let role: Role = 'source';
    for (const other of shadowed) {
      role = await this.roles.find(other);
      if (role === 'source') break;
    }
    return role;
  }

  /** Code that lies with the changed source and calls it may hold a fix, or follow a change. */
  private async isCaller(path: string, source: string[]): Promise<boolean> {
    if (isNamedLikeHelper(path)) return false;
    const changed = [...new Set([...source, ...this.paths.ofFix])].filter((one) => syntaxFor(one));
    const reached = new Set(changed.filter((one) => topFolderOf(one) === topFolderOf(path)));
    for (const loaded of reached) {
      for (const loader of await this.roles.loaders.findLoaders(loaded)) {
        if (loader.path === path) return true;
        if (!testMatcher(this.bug.settings)(loader.path)) reached.add(loader.path);
      }
    }
    return false;
  }

  /** A new file that is named like a test, and that the patch's own source loads. */
  private async isNewModule(path: string, source: string[]): Promise<boolean> {
    const { settings, mirror } = this.bug;
    const isKnown = this.paths.baseline.has(path) || this.roles.paths.includes(path);
    if (isKnown || !testMatcher(settings)(path) || this.isInOraclesWay(path)) return false;
    if (certainTestMatcher(settings)(path) || configurationMatcher(settings)(path)) return false;
    if (this.roles.paths.some((other) => moduleOf(other) === moduleOf(path))) return false;
    const loaders = await new LoaderIndex(mirror, this.patch.tree, []).findLoaders(path);
    return loaders.some(
      (loader) => source.includes(loader.path) && !loader.byTestsOnly && !loader.byFolder,
    );
  }
}

/** The path by which a file is imported. */
function moduleOf(path: string): string {
  if (syntaxFor(path)?.standsForFolder?.(path)) return posix.dirname(path);
  return posix.join(posix.dirname(path), fileStem(path));
}

function topFolderOf(path: string): string {
  return posix.dirname(path).split('/')[0] ?? '.';
}
