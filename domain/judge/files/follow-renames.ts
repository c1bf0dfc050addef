import { isDeepStrictEqual } from 'node:util';
import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { inlineTestTexts } from '../../../adapters/syntax/inline-tests.ts';
import { isWithin, replaceSpans } from '../../../adapters/syntax/syntax.ts';
import { type FileContent, textFile } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Composition } from './compose.ts';
import { readDocs } from './doctests.ts';
import { mayHoldTests } from './inline-tests.ts';
import { parseAll } from './moved-code.ts';
import { Moves } from './moves.ts';
import {
  findRenames,
  type RenameEvidence,
  type Renames,
  withRenamedWords,
  withRenames,
} from './renames.ts';
import { openRoles } from './roles.ts';

interface Changes {
  moves: Moves;
  renames: Renames;
  /** The text of all the tests that the patch changed. */
  ownTests: string;
}

/**
 * The same composition, with the moves and renames that the patch in `tree` makes in the source
 * followed in the tests. Undefined if that changes no test.
 */
export async function followRenames(
  bug: Bug,
  resolved: ResolvedBug,
  tree: string,
  composition: Composition,
): Promise<Composition | undefined> {
  const { mirror } = bug;
  const evidence = await readEvidenceOfRenames(mirror, resolved.baseline, tree, composition);
  const moves = await Moves.find(mirror, resolved.baseline, tree, composition.source);
  const changes = { moves, renames: findRenames(evidence), ownTests: evidence.ownTests };
  const files = await readAffectedFiles(mirror, resolved.baseline, composition, changes);
  const own = await mirror.texts(
    tree,
    [...files.keys()].map((path) => moves.ownPathOf(path)),
  );
  const roles = await openRoles(bug, resolved);
  const edits = new Map(composition.edits);

  for (const [path, file] of files) {
    const isOracle = composition.oracleFiles.includes(path) && !mayHoldTests(bug, path);
    const isTest = isOracle || (!composition.source.includes(path) && (await roles.judges(path)));
    const text = file.content.toString();
    const followed = await follow(
      { path, text, isTest, own: own.get(moves.ownPathOf(path)) },
      changes,
    );
    const place = isTest ? moves.placeOf(path) : path;
    if (place !== path) edits.set(path, null).set(place, file);
    if (followed !== text) edits.set(place, textFile(followed, file.mode));
  }
  if (isDeepStrictEqual(edits, composition.edits)) return undefined;
  return {
    ...composition,
    edits,
    oracleFiles: composition.oracleFiles.map((path) => moves.placeOf(path)),
    testsFrom: 'attempt',
    renames: Object.fromEntries([...changes.renames, ...moves.described]),
  };
}

/** The files of the composed tree that may need a change. */
async function readAffectedFiles(
  repository: Repository,
  baseline: string,
  { edits }: Composition,
  { moves, renames }: Changes,
): Promise<Map<string, FileContent>> {
  const terms = [...renames.keys(), ...moves.searchTerms];
  if (terms.length === 0) return new Map();
  const mentioning = new Set(await repository.findFiles(baseline, terms));
  const entries = (await repository.list(baseline)).filter(
    ({ path }) => (mentioning.has(path) && syntaxFor(path)) || moves.placeOf(path) !== path,
  );
  const files = new Map([...(await repository.files(entries)), ...edits]);
  return new Map([...files].flatMap(([path, file]) => (file ? [[path, file] as const] : [])));
}

/** In a source file, only the tests that it holds are changed. */
async function follow(
  { path, text, isTest, own }: { path: string; text: string; isTest: boolean; own?: string },
  { moves, renames, ownTests }: Changes,
): Promise<string> {
  const source = await parseSource(path, text);
  if (!source) return text;
  const renamed = withRenames(source, renames, { onlyInlineTests: !isTest, ownTests });
  if (isTest) return moves.follow(renamed, path, own);
  const inline = (await parseSource(path, renamed))?.inlineTests ?? [];
  const ofTests = inline.map((span) => ({ ...span, text: renamed.slice(span.start, span.end) }));
  const ofDocs = (await readDocs(path, renamed))
    .filter((doc) => doc.hasTest && !isWithin(doc, inline))
    .map((doc) => ({ ...doc, text: withRenamedWords(doc.text, renames) }));
  const spans = [...ofTests, ...ofDocs];
  return replaceSpans(
    renamed,
    spans.map((span) => ({ ...span, text: moves.follow(span.text, path) })),
  );
}

async function readEvidenceOfRenames(
  repository: Repository,
  baseline: string,
  tree: string,
  { source, ignored }: Composition,
): Promise<RenameEvidence> {
  const before = await parseAll(repository, baseline, source);
  const after = await parseAll(repository, tree, source);
  const testFiles = await repository.texts(
    tree,
    ignored.filter((path) => syntaxFor(path) && !source.includes(path)),
  );
  const ownTests = [...testFiles.values(), ...after.flatMap(inlineTestTexts)].join('\n');
  return { before, after, ownTests };
}
