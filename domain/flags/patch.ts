import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { type Composition, composeTree } from '../judge/files/compose.ts';
import { mayHoldTests } from '../judge/files/inline-tests.ts';
import { protectedMatcher, testMatcher } from '../judge/files/names.ts';
import { hunksOf } from '../judge/hunks.ts';
import { type ChangedFile, readChangedFiles } from './changed-file.ts';

/** What every patch for a bug is compared with. */
interface Answer {
  realFix: ChangedFile[];
  oraclePaths: string[];
  /** The lines that the oracle adds, inline tests too. */
  oracleText: string;
}

export interface Patch extends Answer {
  ticket: string;
  /** The tree that it makes of the baseline. */
  tree: string;
  /** Every file that it changes, and those of them that are not the tests'. */
  files: ChangedFile[];
  source: ChangedFile[];
  /** The paths at which it adds or changes tests, or what they load. */
  tests: string[];
}

export async function readPatch(bug: Bug, resolved: ResolvedBug, diff: Buffer): Promise<Patch> {
  const tree = await bug.mirror.applyPatch(resolved.baseline, diff);
  const files = await readChangedFiles(bug.mirror, resolved.baseline, tree);
  const composition = await composeTree(bug, resolved, tree);
  const source = files.filter(({ path }) => !isOfTests(bug, composition, path));
  const holdsTests = (file: ChangedFile): boolean =>
    !source.includes(file) ||
    (mayHoldTests(bug, file.path) && composition.ignored.includes(file.path));
  const tests = files.filter((file) => file.after && holdsTests(file)).map(({ path }) => path);
  const answer = getOrAdd(answers(bug), resolved.reference, () => readAnswer(bug, resolved));
  const ticket = `${bug.title}\n${bug.ticket}`;
  return { ...(await answer), ticket, tree, files, source, tests };
}

/** An edit to an installed or protected file is left out of scoring, but is no test. */
function isOfTests({ settings }: Bug, { source }: Composition, path: string): boolean {
  if (source.includes(path)) return false;
  return testMatcher(settings)(path) || !protectedMatcher(settings)(path);
}

const answers = memoize((_: Bug) => new Map<string, Promise<Answer>>());

async function readAnswer(bug: Bug, resolved: ResolvedBug): Promise<Answer> {
  const { baseline, reference } = resolved;
  const { edits } = await composeTree(bug, resolved, baseline);
  const before = await bug.mirror.texts(baseline, [...edits.keys()]);
  const added: string[] = [];
  for (const [path, file] of edits) {
    const hunks = await hunksOf(path, before.get(path) ?? '', String(file?.content ?? ''));
    added.push(hunks.flatMap((hunk) => hunk.added).join('\n'));
  }
  const realFix = await readChangedFiles(bug.mirror, baseline, reference);
  return { realFix, oraclePaths: [...edits.keys()], oracleText: added.join('\n') };
}
