import { canonical } from '../../cache/digest.ts';
import {
  type Adjustment,
  type Failure,
  firstAdjustment,
  mayNeedBuild,
  nextAdjustments,
  type Situation,
  settingsOf,
} from '../../domain/mining/adjustments.ts';
import { type Neighbours, whereIs } from '../../domain/mining/neighbours.ts';

const MOST_TRIES = 5;

/** How it went with one adjustment. There is no result if the failure was foreseen. */
export interface Try<Result> {
  adjustment: Adjustment;
  result?: Result;
  failure?: Failure;
}

interface Trial<Result> {
  run(adjustment: Adjustment): Promise<{ result: Result; failure?: Failure }>;
  /** A build that the tests may need. */
  findBuild(adjustment: Adjustment): Promise<string | undefined>;
}

/** Adjusts a commit's settings until they work, or nothing is left to try. Gives every try, in order. */
export async function searchSettings<Result>(
  situation: Situation,
  neighbours: Neighbours,
  trial: Trial<Result>,
): Promise<Try<Result>[]> {
  const tries: Try<Result>[] = [];
  const isNew = (one: Adjustment): boolean =>
    !tries.some(({ adjustment }) => canonical(adjustment) === canonical(one));
  let next: Adjustment | undefined = firstAdjustment(situation, neighbours.carriedTo(situation));
  while (next && tries.length < MOST_TRIES) {
    const last: Try<Result> = await tryOnce(situation, neighbours, settingsOf(next), trial);
    tries.push(last);
    if (!last.failure) break;
    const build = mayNeedBuild(last.failure) ? await trial.findBuild(last.adjustment) : undefined;
    next = nextAdjustments({ ...situation, build }, last.adjustment, last.failure).find(isNew);
  }
  return tries;
}

async function tryOnce<Result>(
  situation: Situation,
  neighbours: Neighbours,
  adjustment: Adjustment,
  trial: Trial<Result>,
): Promise<Try<Result>> {
  const foreseen = neighbours.foreseeFailure(situation, adjustment);
  if (foreseen) return { adjustment, failure: foreseen };
  const began = performance.now();
  const { result, failure } = await trial.run(adjustment);
  const { place, time } = whereIs(situation);
  if (failure) neighbours.noteFailure(situation, adjustment, failure, performance.now() - began);
  else neighbours.noteSuccess(place, time, adjustment);
  return { adjustment, result, failure };
}
