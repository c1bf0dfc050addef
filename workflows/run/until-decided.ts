import { isControl } from '../../domain/bench/candidates.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import {
  BUGS_IN_A_BATCH,
  nextBugs,
  type Standing,
  standingOf,
} from '../../domain/report/decision/batches.ts';
import { LEAST_SHARE } from '../../domain/report/decision/contest.ts';
import { recordPlannedCells } from '../../domain/report/decision/early-stop.ts';
import { DEFAULT_WORTH_USD } from '../../domain/report/decision/odds.ts';
import { type Entrant, entrantOf } from '../../domain/report/decision/outcomes.ts';
import { recordedCells, scopeOf } from '../../domain/report/scope.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { CellOffer } from './approval.ts';

/** Chooses which of a plan's drives are still worth their cost, a few bugs at a time. */
export class Batches {
  /** How many cells each candidate had scored when its last batch began. */
  private readonly scoredBefore = new Map<string, number>();
  /** The candidate of each drive that was offered since that candidate last had a cell scored. */
  private unscored: string[] = [];

  constructor(private readonly matrix: Matrix) {
    if (matrix.candidates.filter((one) => !isControl(one)).length < 2)
      throw new InputError('--until-decided chooses among candidates, so it needs two or more.');
  }

  /** How the choice stands, if the `waiting` drives are all that could still be made. */
  standing(waiting: CellOffer[]): Standing {
    const all = this.readEntrants();
    const canGoOn = new Set(waiting.map(keyOf).filter((key) => !this.isStuck(key)));
    const most = Math.max(...all.map(({ outcomes }) => outcomes.size));
    const entrants = all.filter(
      ({ key, outcomes }) => canGoOn.has(key) || outcomes.size >= Math.max(1, LEAST_SHARE * most),
    );
    return standingOf(entrants, this.matrix.decision.worthUsd ?? DEFAULT_WORTH_USD);
  }

  next(waiting: CellOffer[]): CellOffer[] {
    if (this.scoredBefore.size === 0) recordPlannedCells(waiting.map(({ task }) => task.subject));
    this.noteProgress();
    const { contenders, isSettled } = this.standing(waiting);
    if (isSettled || contenders.length < 2) return [];
    const wanted = waiting.filter(
      (offer) => contenders.includes(keyOf(offer)) && !this.isStuck(keyOf(offer)),
    );
    const bugs = nextBugs(
      this.matrix.bugs.map(({ name }) => name),
      wanted.map(bugOf),
    );
    const batch = bugs.flatMap((bug) => wanted.filter((offer) => bugOf(offer) === bug));
    this.unscored.push(...batch.map(keyOf));
    return batch;
  }

  /** Whether the choice is made, or only candidates that are out of the running still wait. */
  hasNothingToDrive(waiting: CellOffer[]): boolean {
    if (waiting.some((offer) => this.isStuck(keyOf(offer)))) return false;
    const { contenders, isSettled, odds } = this.standing(waiting);
    return (
      isSettled ||
      (odds !== undefined && !waiting.some((offer) => contenders.includes(keyOf(offer))))
    );
  }

  /** Whether a whole batch of its drives added no scored cell, as when a provider is down. */
  private isStuck(key: string): boolean {
    return this.unscored.filter((other) => other === key).length >= BUGS_IN_A_BATCH;
  }

  private noteProgress(): void {
    for (const { key, count } of this.countScored()) {
      if (count !== this.scoredBefore.get(key))
        this.unscored = this.unscored.filter((other) => other !== key);
      this.scoredBefore.set(key, count);
    }
  }

  private countScored(): { key: string; count: number }[] {
    const scored = this.matrix.cells.filter((cell) => readEvidence(cell)?.state === 'scored');
    return this.matrix.candidates.map((candidate) => ({
      key: candidate.key,
      count: scored.filter((cell) => cell.candidate === candidate).length,
    }));
  }

  /** Every chosen agent, on all the bugs that the report will count. */
  private readEntrants(): Entrant[] {
    const candidates = this.matrix.candidates.filter((one) => !isControl(one));
    const { round } = this.matrix.choice;
    const cells = recordedCells({ ...scopeOf(this.matrix, false), candidates, round });
    const evidence = cells.flatMap((cell) => readEvidence(cell) ?? []);
    const keys = candidates.map(({ key }) => key).sort();
    // Nobody has reviewed a patch that was just made.
    const count = this.matrix.decision.count === 'clean' ? 'clean' : 'solved';
    return keys.map((key) =>
      entrantOf(
        key,
        evidence.filter(({ cell }) => cell.candidate.key === key),
        count,
      ),
    );
  }
}

function keyOf(offer: CellOffer): string {
  return offer.task.subject.candidate.key;
}

function bugOf(offer: CellOffer): string {
  return offer.task.subject.bug.name;
}
