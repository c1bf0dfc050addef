import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { type Edits, textFile } from '../../../adapters/folders.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { inlineTestTexts, withInlineTestsOf } from '../../../adapters/syntax/inline-tests.ts';
import type { Bug } from '../../bench/project.ts';
import { testMatcher } from './names.ts';

/** Whether a file may be source and tests at once. */
export function mayHoldTests({ settings }: Pick<Bug, 'settings'>, path: string): boolean {
  return syntaxFor(path)?.findInlineTests !== undefined && !testMatcher(settings)(path);
}

/**
 * Gives each of `paths` the inline tests that it has in the tree `donor`, and keeps its code: that
 * in `edits`, or else the baseline's. Returns the paths whose tests this changed.
 */
export async function copyInlineTests(
  repository: Repository,
  edits: Edits,
  paths: string[],
  trees: { baseline: string; donor: string },
): Promise<string[]> {
  const originals = await repository.texts(trees.baseline, paths);
  const donors = await repository.texts(trees.donor, paths);
  const changed: string[] = [];
  for (const path of paths.filter((one) => edits.get(one) !== null)) {
    const source = await parseSource(
      path,
      edits.get(path)?.content.toString() ?? originals.get(path) ?? '',
    );
    const donor = await parseSource(path, donors.get(path) ?? '');
    const text = source && donor && withInlineTestsOf(source, donor);
    if (text === undefined || text === source?.text) continue;
    edits.set(path, textFile(text));
    changed.push(path);
  }
  return changed;
}

export async function readInlineTests(path: string, text = ''): Promise<string> {
  const source = await parseSource(path, text);
  return source ? inlineTestTexts(source).join('\n') : '';
}
