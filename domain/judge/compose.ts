import { type Edits, FILE_MODE, type FileContent, parentsOf } from '../../adapters/folders.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { copyInlineTests, mayHoldTests } from './inline-tests.ts';
import { configurationMatcher, type Matcher, testMatcher } from './test-files.ts';

/** Whose version of the tests other than the oracle is used. */
export type TestsFrom = 'baseline' | 'fix' | 'attempt';

/** What to lay over a clean baseline to get the tree that is tested. */
export interface Composition {
  edits: Edits;
  /** Protected paths whose changes were dropped. */
  ignored: string[];
  /** Where the oracle now is. */
  oracleFiles: string[];
  testsFrom: TestsFrom;
}

/** Takes the changes in `tree` except those to protected paths, and lays in the oracle. */
export async function composeTree(
  bug: Bug,
  resolved: ResolvedBug,
  tree: string,
  testsFrom: TestsFrom = 'baseline',
): Promise<Composition> {
  const edits = await bug.mirror.edits(resolved.baseline, tree);
  const fromFix = await oracleFromFix(bug, resolved);
  const oracleFiles = [...fromFix.keys(), ...(bug.oracle.file ? [bug.oracle.file.target] : [])];

  const ignored = [...edits.keys()].filter(await protection(bug, resolved, oracleFiles, testsFrom));
  for (const path of ignored) edits.delete(path);
  const inline = (paths: Iterable<string>): string[] =>
    [...paths].filter((path) => mayHoldTests(bug, path));
  const graft = (paths: string[], donor: string): Promise<string[]> =>
    copyInlineTests(bug, edits, paths, { baseline: resolved.baseline, donor });
  if (testsFrom !== 'attempt')
    ignored.push(...(await graft(inline(edits.keys()), resolved.baseline)));
  if (testsFrom === 'fix')
    await graft(inline(await layTestsOfFix(bug, resolved, edits)), resolved.fix);

  for (const [path, file] of fromFix) if (!mayHoldTests(bug, path)) edits.set(path, file);
  await graft(inline(fromFix.keys()), resolved.fix);
  await addStandaloneOracle(bug, resolved, edits);
  return { edits, ignored: ignored.sort(), oracleFiles, testsFrom };
}

async function protection(
  bug: Bug,
  resolved: ResolvedBug,
  oracleFiles: string[],
  testsFrom: TestsFrom,
): Promise<Matcher> {
  const { mirror } = bug;
  const pathsOf = (entries: { path: string }[]): Set<string> =>
    new Set(entries.map(({ path }) => path));
  const changedByFix = pathsOf(await mirror.changes(resolved.baseline, resolved.reference));
  // An attempt may bring existing tests in line with its change. It may never add one, which could
  // forge results.
  const mayAdapt = pathsOf(testsFrom === 'attempt' ? await mirror.list(resolved.baseline) : []);
  const isTest = testMatcher(bug.settings);
  const isConfiguration = configurationMatcher(bug.settings);
  // A file or link in place of one of its folders would send the oracle elsewhere.
  const wholeFiles = oracleFiles.filter((path) => !mayHoldTests(bug, path));
  const oraclePlaces = new Set([...wholeFiles, ...oracleFiles.flatMap(parentsOf)]);
  return (path) => {
    if (changedByFix.has(path)) return false;
    if (oraclePlaces.has(path) || oracleFiles.some((file) => path.startsWith(`${file}/`)))
      return true;
    return isConfiguration(path) || (isTest(path) && !mayAdapt.has(path));
  };
}

/** Lays in the fix's changes to test files. Returns the paths of all its changes. */
async function layTestsOfFix(bug: Bug, resolved: ResolvedBug, edits: Edits): Promise<string[]> {
  const changes = await bug.mirror.edits(resolved.baseline, resolved.fix);
  for (const [path, file] of changes) if (testMatcher(bug.settings)(path)) edits.set(path, file);
  return [...changes.keys()];
}

/**
 * The fix's own version of each file that `oracle_from_fix` names, or that lies in a folder that it
 * names.
 */
export async function oracleFromFix(
  bug: Bug,
  resolved: ResolvedBug,
): Promise<Map<string, FileContent>> {
  const { mirror } = bug;
  const entries = bug.oracle.fromFix.length > 0 ? await mirror.list(resolved.fix) : [];
  const chosen = bug.oracle.fromFix.flatMap((name) => {
    const found = entries.filter(({ path }) => path === name || path.startsWith(`${name}/`));
    if (found.length > 0) return found;
    const remedy = 'In oracle_from_fix, give paths from the top of the repository.';
    throw new InputError(`${bug.where}: the fix commit of ${bug.id} has no ${name}. ${remedy}`);
  });
  return mirror.files(chosen);
}

async function addStandaloneOracle(bug: Bug, resolved: ResolvedBug, edits: Edits): Promise<void> {
  if (!bug.oracle.file) return;
  const { target, inject } = bug.oracle.file;
  const [original] = await bug.mirror.blobs([`${resolved.baseline}:${target}`]);
  const existing = inject === 'append' ? (edits.get(target)?.content ?? original) : undefined;
  const separator = existing?.length && existing.at(-1) !== 0x0a ? '\n' : '';
  const content = Buffer.concat([
    existing ?? Buffer.alloc(0),
    Buffer.from(separator + bug.oracleText),
  ]);
  edits.set(target, { mode: FILE_MODE, content });
}
