import { inlineTestsFor } from '../../adapters/ecosystems/index.ts';
import { type Edits, FILE_MODE } from '../../adapters/folders.ts';
import type { Bug } from '../bench/project.ts';
import { testMatcher } from './test-files.ts';

/** Whether a file may be source and tests at once. */
export function mayHoldTests({ settings }: Pick<Bug, 'settings'>, path: string): boolean {
  return inlineTestsFor(path) !== undefined && !testMatcher(settings)(path);
}

/**
 * Gives each of `paths` the inline tests that it has in the tree `donor`, and keeps its code: that
 * in `edits`, or else the baseline's. Returns the paths whose tests this changed.
 */
export async function copyInlineTests(
  bug: Bug,
  edits: Edits,
  paths: string[],
  trees: { baseline: string; donor: string },
): Promise<string[]> {
  const { mirror } = bug;
  const [originals, donors] = [
    await mirror.texts(trees.baseline, paths),
    await mirror.texts(trees.donor, paths),
  ];
  return paths.filter((path) => {
    if (edits.get(path) === null) return false;
    const source = edits.get(path)?.content.toString() ?? originals.get(path) ?? '';
    const grafted = inlineTestsFor(path)?.withTestsOf(source, donors.get(path) ?? '') ?? source;
    if (grafted !== source) edits.set(path, { mode: FILE_MODE, content: Buffer.from(grafted) });
    return grafted !== source;
  });
}
