import { isDependencyFile } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { type Edits, textFile } from '../../../adapters/system/folders.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';

/**
 * Makes the real fix's changes to the dependency files, since a build such as Go's or Maven's reads
 * them. Where those clash with the changes in `edits`, these stand.
 */
export async function addDependenciesOfFix(
  repository: Repository,
  edits: Edits,
  { baseline, reference }: ResolvedBug,
): Promise<void> {
  const { applyPatch, structuredPatch } = await import('diff');
  const changes = [...(await repository.edits(baseline, reference))].filter(([path]) =>
    isDependencyFile(path),
  );
  const originals = await repository.texts(
    baseline,
    changes.map(([path]) => path),
  );
  for (const [path, file] of changes) {
    const own = edits.get(path);
    if (own === undefined) edits.set(path, file);
    if (!own || !file || own.content.equals(file.content)) continue;
    const [before, after] = [originals.get(path) ?? '', file.content.toString()];
    const patch = structuredPatch(path, path, before, after, '', '', { context: 1 });
    const merged = before !== '' && applyPatch(own.content.toString(), patch);
    if (merged) edits.set(path, textFile(merged, own.mode));
  }
}
