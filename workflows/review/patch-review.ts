import { digestOf } from '../../cache/digest.ts';
import { isControl } from '../../domain/bench/candidates.ts';
import { groupBy } from '../../domain/bench/maps.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { readPatchText } from '../../domain/evidence/attempts.ts';
import { type Evidence, readEvidence } from '../../domain/evidence/cell-state.ts';
import type {
  Flag,
  PatchFacts,
  PatchReview,
  StoredProof,
} from '../../domain/evidence/documents.ts';
import { addReview, readFacts, readReview } from '../../domain/evidence/patch-notes.ts';
import { recordedCells, scopeOf } from '../../domain/report/scope.ts';
import { Run, type RunOptions } from '../run/run.ts';
import { codeFirst } from './code-first.ts';

const ID_LENGTH = 10;
const ORDER = ['flagged', 'unread', 'rejected', 'accepted'] as const;

/** One solved patch. Attempts that made the very same patch for a bug share one decision. */
export class PatchToReview {
  /** It says nothing of who made the patch. */
  readonly id: string;
  readonly bug: Bug;
  readonly facts: PatchFacts | undefined;

  constructor(
    private readonly first: Evidence,
    readonly attempts: Evidence[],
  ) {
    this.id = idOf(first);
    this.bug = first.cell.bug;
    this.facts = readFacts(first);
  }

  /** Undefined while any of its attempts has none. */
  get review(): PatchReview | undefined {
    const reviews = this.attempts.map(readReview);
    return reviews.includes(undefined) ? undefined : reviews[0];
  }

  get flags(): Flag[] {
    return this.facts?.flags ?? [];
  }

  get state(): (typeof ORDER)[number] {
    return this.review?.decision ?? (this.flags.length > 0 ? 'flagged' : 'unread');
  }

  get patch(): string {
    return codeFirst(readPatchText(this.first.entry));
  }

  get realFix(): string {
    const proof = this.bug.proofs.document<StoredProof>(`${this.first.verdict?.proof}.json`);
    return codeFirst(proof?.real_fix ?? '');
  }

  decide(decision: PatchReview['decision'], reason: string): void {
    for (const attempt of this.attempts) addReview(attempt, decision, reason);
  }
}

/** The agents' solved patches, flagged ones first, and a bug's together in an order that hides whose they are. */
export async function loadPatches(matrix: Matrix, options: RunOptions): Promise<PatchToReview[]> {
  await flagWhatIsNot(matrix, options);
  const groups = [...groupBy(readSolved(matrix), idOf).values()];
  const patches = groups.flatMap((same) => (same[0] ? new PatchToReview(same[0], same) : []));
  return patches.sort(
    (left, right) =>
      ORDER.indexOf(left.state) - ORDER.indexOf(right.state) ||
      matrix.bugs.indexOf(left.bug) - matrix.bugs.indexOf(right.bug) ||
      (left.id < right.id ? -1 : 1),
  );
}

/** Where all are flagged, as in a colleague's clone, a review needs no repository. */
async function flagWhatIsNot(matrix: Matrix, options: RunOptions): Promise<void> {
  const cells = readSolved(matrix).flatMap((one) => (readFacts(one) ? [] : one.cell));
  if (cells.length === 0) return;
  const bugs = [...new Set(cells.map(({ bug }) => bug))];
  // The log would name the candidates.
  const listener = (): void => {};
  options.listener({ type: 'notice', text: 'Checking the patches for flags.' });
  await new Run({ ...matrix, bugs, cells }, 'score', { ...options, listener }).doFreeWork();
  options.signal.throwIfAborted();
}

function readSolved(matrix: Matrix): Evidence[] {
  const cells = recordedCells(scopeOf(matrix, true)).filter((cell) => !isControl(cell.candidate));
  return cells
    .flatMap((cell) => readEvidence(cell) ?? [])
    .filter(({ quality }) => quality === 'solved');
}

function idOf({ cell, attempt }: Evidence): string {
  return digestOf([cell.bug.name, attempt?.patch]).slice(0, ID_LENGTH);
}
