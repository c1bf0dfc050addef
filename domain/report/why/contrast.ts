import { groupBy } from '../../bench/maps.ts';
import { tokensOf } from '../../evidence/cost.ts';
import { mean, median, rounded, SIGNIFICANCE, signTest } from '../statistics.ts';
import { wordsOf } from '../wording.ts';
import { readActivity, type Scored } from './stored.ts';

/** One way in which solved and failed attempts at the same tasks may differ. */
export interface Contrast {
  measure: 'ran_tests' | 'opened_fix' | 'turns' | 'tokens';
  label: string;
  /** A share is from 0 to 1, and is the mean over tasks. A count is the median. */
  unit: 'share' | 'count';
  solved: number;
  failed: number;
  /** The tasks that have this measure for both a solved and a failed attempt. */
  tasks: number;
  /** Whether a sign test over those tasks puts the difference beyond chance. */
  clear: boolean;
}

interface Measure extends Pick<Contrast, 'measure' | 'label' | 'unit'> {
  read(attempt: Scored): number | boolean | null;
}

const FEWEST_TASKS = 3;

export function contrastAttempts(solved: Scored[], failed: Scored[]): Contrast[] {
  const solvedByBug = groupBy(solved, ({ cell }) => cell.bug);
  const tasks = [...groupBy(failed, ({ cell }) => cell.bug)].map(([bug, own]) => [
    solvedByBug.get(bug) ?? [],
    own,
  ]);
  return measuresFor([...solved, ...failed]).flatMap((measure) => contrastOn(measure, tasks));
}

function measuresFor(attempts: Scored[]): Measure[] {
  // An agent that tells only what it prints may run the tests and never show it.
  const telling = attempts.filter((one) => {
    const { ranTests, turns, obstacles } = readActivity(one);
    return ranTests || turns !== null || obstacles.length > 0;
  });
  const showsTests = new Set(telling.map(({ cell }) => cell.candidate));
  const { change } = wordsOf(attempts.map(({ cell }) => cell.bug));
  return [
    {
      measure: 'ran_tests',
      label: 'Ran the tests',
      unit: 'share',
      read: (one) => (showsTests.has(one.cell.candidate) ? readActivity(one).ranTests : null),
    },
    {
      measure: 'opened_fix',
      label: `Opened a file of the real ${change}`,
      unit: 'share',
      read: (one) => readActivity(one).openedFix,
    },
    { measure: 'turns', label: 'Turns', unit: 'count', read: (one) => readActivity(one).turns },
    {
      measure: 'tokens',
      label: 'Tokens',
      unit: 'count',
      read: ({ attempt }) => tokensOf(attempt?.usage ?? null),
    },
  ];
}

/** Each task counts once on each side, so a hard task cannot pass for a habit of failed attempts. */
function contrastOn({ read, ...about }: Measure, tasks: Scored[][][]): Contrast[] {
  const pairs = tasks.flatMap((sides) => {
    const [solved = [], failed = []] = sides.map((side) =>
      side.flatMap((one) => read(one) ?? []).map(Number),
    );
    return solved.length && failed.length ? [{ solved: mean(solved), failed: mean(failed) }] : [];
  });
  if (pairs.length < FEWEST_TASKS) return [];
  const middleOf = (values: number[]): number =>
    rounded(about.unit === 'share' ? mean(values) : (median(values) ?? 0));
  const higher = pairs.filter(({ solved, failed }) => solved > failed).length;
  const lower = pairs.filter(({ solved, failed }) => solved < failed).length;
  const contrast = {
    ...about,
    solved: middleOf(pairs.map(({ solved }) => solved)),
    failed: middleOf(pairs.map(({ failed }) => failed)),
    tasks: pairs.length,
    clear: signTest(higher, lower) < SIGNIFICANCE,
  };
  return [contrast];
}
