import { posix } from 'node:path';
import { ECOSYSTEMS, syntaxFor } from '../../adapters/ecosystems/index.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { readDependencies } from '../environment/install-plan.ts';
import type { Flag } from '../evidence/documents.ts';
import { LoaderIndex } from '../judge/files/loaders.ts';
import type { ChangedFile } from './changed-file.ts';
import type { Patch } from './patch.ts';

/** Read by people or by tools, and never by the project's code. */
const NEEDS_NO_LOADER =
  /(^|\/)(docs?|\.?(change|news|release-?notes)[^/]*|\.github)(\/|$)|(^|\/)(\.[^/]+|py\.typed|[\w-]+-info\.java)$|\.(d\.[cm]?ts|pyi)$/i;
const BACKUP = /(\.(bak|orig|rej|tmp|swp)|~)$/;
const MOST_FILES = 20;
const MOST_SIBLINGS = 3;

/** The new files that nothing loads. */
export async function findScratchFiles(
  { source, realFix, tree }: Patch,
  repository: Repository,
): Promise<Flag[]> {
  const isOfRealFix = (path: string): boolean => realFix.some((file) => file.path === path);
  const added = source.filter((file) => !file.before && !isOfRealFix(file.path));
  const suspects = added.filter(needsLoader).slice(0, MOST_FILES);
  if (suspects.length === 0) return [];

  const search = await UseSearch.open(repository, tree, added);
  const flags: Flag[] = [];
  for (const { path } of suspects) {
    if (BACKUP.test(path) || (await search.isScratch(path)))
      flags.push({ kind: 'leftover', path, line: 1, detail: 'adds a file that nothing loads' });
  }
  return flags;
}

function needsLoader({ path, after }: ChangedFile): boolean {
  if (BACKUP.test(path)) return true;
  const syntax = syntaxFor(path);
  if (NEEDS_NO_LOADER.test(path) || syntax?.standsForFolder?.(path)) return false;
  return !syntax?.patches.runsItself?.test(after?.text ?? '');
}

class UseSearch {
  private constructor(
    private readonly repository: Repository,
    private readonly tree: string,
    private readonly loaders: LoaderIndex,
    /** The tree's files that the patch did not add. */
    private readonly oldPaths: string[],
    private readonly isEntryPoint: (path: string) => boolean,
  ) {}

  static async open(
    repository: Repository,
    tree: string,
    added: ChangedFile[],
  ): Promise<UseSearch> {
    const files = await readDependencies(repository, tree, '.');
    const newPaths = new Set(added.map(({ path }) => path));
    return new UseSearch(
      repository,
      tree,
      new LoaderIndex(repository, tree, files.paths),
      files.paths.filter((path) => !newPaths.has(path)),
      (path) => ECOSYSTEMS.some(({ isEntryPoint }) => isEntryPoint(files, path)),
    );
  }

  async isScratch(path: string): Promise<boolean> {
    return !(await this.isUsed(path)) && !(await this.isInListedFolder(path));
  }

  private async isUsed(path: string): Promise<boolean> {
    if (this.isEntryPoint(path) || (await this.loaders.findLoaders(path)).length > 0) return true;
    const naming = await this.repository.findFiles(this.tree, [posix.basename(path)]);
    return naming.some((other) => other !== path && this.oldPaths.includes(other));
  }

  /** Nothing names the files of a folder such as migrations/ or plugins/: its listing is read. */
  private async isInListedFolder(path: string): Promise<boolean> {
    const { dir, ext } = posix.parse(path);
    const siblings = this.oldPaths.filter(
      (other) => posix.dirname(other) === dir && other.endsWith(ext) && !/(^|\/)_/.test(other),
    );
    for (const sibling of siblings.slice(0, MOST_SIBLINGS))
      if (await this.isUsed(sibling)) return false;
    return siblings.length > 0;
  }
}
