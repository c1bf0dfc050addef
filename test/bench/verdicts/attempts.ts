import { BREAKS, WEAKENINGS } from './breaks.ts';
import { type Change, Draft } from './draft.ts';
import { HARMLESS } from './harmless.ts';
import { Random } from './random.ts';
import type { RealFix } from './real-fix.ts';

export type Sort = 'harmless' | 'broken';

export interface Attempt {
  sort: Sort;
  /** What was done to the real fix, in words. */
  done: string[];
  draft: Draft;
}

const MOST_EXTRAS = 4;

/**
 * Harmless and broken attempts in turn. Each sort goes through all of its changes before it
 * repeats one, and a higher count keeps the attempts of a lower one.
 */
export async function makeAttempts(fix: RealFix, seed: string, count: number): Promise<Attempt[]> {
  const turns = {
    harmless: new Random(seed, 'harmless').shuffle(HARMLESS),
    broken: new Random(seed, 'broken').shuffle(BREAKS),
  };
  const attempts: Attempt[] = [];
  for (let number = 0; number < count; number += 1) {
    const sort = number % 2 === 0 ? 'harmless' : 'broken';
    const attempt = await makeNext(fix, sort, turns[sort], new Random(seed, number));
    if (attempt) attempts.push(attempt);
  }
  return attempts;
}

/** Uses the first of `turns` that the project allows, and sends each that it tries to the back. */
async function makeNext(
  fix: RealFix,
  sort: Sort,
  turns: Change[],
  random: Random,
): Promise<Attempt | undefined> {
  for (const main of [...turns]) {
    turns.push(...turns.splice(0, 1));
    const draft = new Draft(fix, random);
    const done = await applyAll(draft, combine(main, sort, random));
    if (done.has(main)) return { sort, done: [...done.values()], draft };
  }
  return undefined;
}

/** A break comes first, while lines are where the real fix has them. */
function combine(main: Change, sort: Sort, random: Random): Change[] {
  const extraCount = random.tossCoin() ? 0 : 1 + random.below(MOST_EXTRAS);
  const extras = random.shuffle(HARMLESS).slice(0, extraCount);
  const harmless = HARMLESS.filter((change) => change === main || extras.includes(change));
  if (sort === 'harmless') return harmless;
  const weakening = random.shuffle(WEAKENINGS).slice(0, random.below(3) === 0 ? 1 : 0);
  return [main, ...harmless, ...weakening];
}

async function applyAll(draft: Draft, changes: Change[]): Promise<Map<Change, string>> {
  const done = new Map<Change, string>();
  for (const change of changes) {
    const description = await change(draft);
    if (description) done.set(change, description);
  }
  return done;
}
