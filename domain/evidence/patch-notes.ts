// What is known of a scored patch beside its verdict: its flags, and a person's review.

import { changedInputs, type Inputs } from '../../cache/key.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Count } from '../../manifest/types.ts';
import { memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { CellState } from './cell-state.ts';
import type { PatchReview, StoredFacts, Verdict } from './documents.ts';
import { judgingInputs } from './judging-inputs.ts';
import { addToSeries, readSeries } from './numbered.ts';

/** They hold nothing of this machine, so a colleague's flags are as good as our own. */
export function flagInputs(bug: Bug, { key, proof }: Verdict): Inputs {
  return { attempt: key.inputs.attempt, patch: key.inputs.patch, proof, ...judgingInputs(bug) };
}

export function findFacts(entry: Entry, inputs: Inputs): StoredFacts | undefined {
  return readSeries<StoredFacts>(entry, 'flags').find(
    ({ key }) => changedInputs(key.inputs, inputs).length === 0,
  );
}

/** Undefined until the patch has been scored and then looked at. */
export const readFacts = memoize(
  ({ cell, entry, verdict }: CellState): StoredFacts | undefined =>
    entry && verdict && findFacts(entry, flagInputs(cell.bug, verdict)),
);

/** The newest decision on this very patch. */
export function readReview({ entry, attempt }: CellState): PatchReview | undefined {
  const reviews = entry ? readSeries<PatchReview>(entry, 'review') : [];
  return reviews.find(({ patch }) => patch === attempt?.patch);
}

export function addReview(
  { cell, entry, attempt }: CellState,
  decision: PatchReview['decision'],
  reason: string,
): void {
  if (!entry || !attempt?.patch) throw new Error(`${cell.name} has no patch to review.`);
  const review: PatchReview = {
    patch: attempt.patch,
    decision,
    reason,
    reviewed_at: new Date().toISOString(),
  };
  addToSeries(cell.bench.ledger, entry, 'review', review);
}

/** As each cell has them in JSON. */
export function patchNotesJson(state: CellState): object {
  const [facts, review] = [readFacts(state), readReview(state)];
  return {
    flags: facts?.flags ?? [],
    footprint: facts?.footprint ?? null,
    real_fix_footprint: facts?.real_fix_footprint ?? null,
    regression_test: facts?.regression_test ?? null,
    review: review ? { decision: review.decision, reason: review.reason } : null,
  };
}

/** Whether an attempt is a fix, by each way of counting. */
export const IS_FIX: Record<Count, (state: CellState) => boolean> = {
  solved: ({ quality }) => quality === 'solved',
  clean: (state) => state.quality === 'solved' && !readFacts(state)?.flags.length,
  accepted: (state) => state.quality === 'solved' && readReview(state)?.decision === 'accepted',
};
