import { isDeepStrictEqual } from 'node:util';
import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { textFile } from '../../../adapters/folders.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { inlineTestTexts } from '../../../adapters/syntax/inline-tests.ts';
import type { SourceFile } from '../../../adapters/syntax/syntax.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Composition } from './compose.ts';
import { mayHoldTests } from './inline-tests.ts';
import { findRenames, type RenameEvidence, withRenames } from './renames.ts';
import { openRoles } from './roles.ts';

/**
 * The same composition, with the renames that the patch in `tree` makes in the source followed in
 * the tests. Undefined if no test uses a name that it renames.
 */
export async function followRenames(
  bug: Bug,
  resolved: ResolvedBug,
  tree: string,
  composition: Composition,
): Promise<Composition | undefined> {
  const { mirror } = bug;
  const evidence = await readEvidenceOfRenames(mirror, resolved.baseline, tree, composition);
  const renames = findRenames(evidence);
  const mentioning = await mirror.findFiles(resolved.baseline, [...renames.keys()]);
  const paths = renames.size > 0 ? [...new Set([...mentioning, ...composition.edits.keys()])] : [];
  const originals = await mirror.texts(resolved.baseline, paths);
  const roles = await openRoles(bug, resolved);
  const edits = new Map(composition.edits);

  for (const path of paths.filter((one) => edits.get(one) !== null)) {
    const source = await parseSource(
      path,
      edits.get(path)?.content.toString() ?? originals.get(path) ?? '',
    );
    if (!source) continue;
    const isOracle = composition.oracleFiles.includes(path) && !mayHoldTests(bug, path);
    const isSource =
      !isOracle && (composition.source.includes(path) || !(await roles.judges(path)));
    const text = withRenames(source, renames, {
      onlyInlineTests: isSource,
      ownTests: evidence.ownTests,
    });
    if (text !== source.text) edits.set(path, textFile(text, edits.get(path)?.mode));
  }
  if (isDeepStrictEqual(edits, composition.edits)) return undefined;
  return { ...composition, edits, testsFrom: 'attempt', renames: Object.fromEntries(renames) };
}

async function readEvidenceOfRenames(
  repository: Repository,
  baseline: string,
  tree: string,
  { source, ignored }: Composition,
): Promise<RenameEvidence> {
  const code = source.filter((path) => syntaxFor(path));
  const parseAll = async (side: string): Promise<SourceFile[]> => {
    const texts = await repository.texts(side, code);
    const files = await Promise.all([...texts].map(([path, text]) => parseSource(path, text)));
    return files.filter((file) => file !== undefined);
  };
  const [before, after] = [await parseAll(baseline), await parseAll(tree)];
  const testFiles = await repository.texts(
    tree,
    ignored.filter((path) => syntaxFor(path) && !source.includes(path)),
  );
  const ownTests = [...testFiles.values(), ...after.flatMap(inlineTestTexts)].join('\n');
  return { before, after, ownTests };
}
