import { posix } from 'node:path';
import { settingsFileFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import { type Edits, textFile } from '../../../adapters/system/folders.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { pathsOf } from './roles.ts';

/**
 * The build scripts of the tests come from the project, and may list source files. Makes them list
 * those of `tree`. `source` has the paths whose changes in `tree` are used.
 */
export async function followSourceLists(
  repository: Repository,
  edits: Edits,
  { baseline, reference }: ResolvedBug,
  { tree, source }: { tree: string; source: string[] },
): Promise<void> {
  const before = pathsOf(await repository.list(baseline));
  const all = [...new Set([...before, ...edits.keys()])].filter((path) => edits.get(path) !== null);
  const scripts = all.filter((path) => settingsFileFor(path)?.withSourcesOf);
  if (scripts.length === 0) return;

  const names = new Set(all.map((path) => posix.basename(path)));
  const expected = [...source, ...pathsOf(await repository.changes(baseline, reference))];
  const changes = {
    added: source.filter((path) => isCodeFile(path) && !before.has(path)),
    missing: expected.filter((path) => isCodeFile(path) && !names.has(posix.basename(path))),
  };
  if (changes.added.length + changes.missing.length === 0) return;
  const originals = await repository.texts(baseline, scripts);
  const owns = await repository.texts(tree, scripts);
  for (const path of scripts) {
    const text = edits.get(path)?.content.toString() ?? originals.get(path) ?? '';
    const own = owns.get(path) ?? '';
    // What the attempt left in a script of its own stands, even if that is a mistake.
    if (text === own) continue;
    const followed = settingsFileFor(path)?.withSourcesOf?.(text, own, changes) ?? text;
    if (followed !== text) edits.set(path, textFile(followed));
  }
}
