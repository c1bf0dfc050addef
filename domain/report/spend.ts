import type { Cell } from '../bench/cell.ts';
import { readAttempt } from '../evidence/attempts.ts';
import { costOf, roundUsd } from '../evidence/cost.ts';
import { isByCandidateNow } from '../evidence/drive-key.ts';
import { sum } from './statistics.ts';

export interface Spend {
  /** Null if the cost of any attempt is unknown. */
  cost_usd: number | null;
  known_cost_usd: number;
  unknown_cost_attempts: number;
}

export interface Payment {
  usd: number | null;
  /** False if the candidate has since got another model, command or file. */
  isByCandidateNow: boolean;
}

/** Every attempt was paid for, whether or not it still counts. */
export function paymentsOf(cell: Cell): Payment[] {
  return cell.slot.entries.map((entry) => {
    const attempt = readAttempt(entry);
    if (!attempt) return { usd: null, isByCandidateNow: true };
    const { usd } = costOf(attempt, cell.candidate);
    return { usd, isByCandidateNow: isByCandidateNow(cell, { entry, attempt }) };
  });
}

export function spendOf(payments: Payment[]): Spend {
  const known = roundUsd(sum(payments.map(({ usd }) => usd ?? 0)));
  const unknown = payments.filter(({ usd }) => usd === null).length;
  return {
    cost_usd: unknown > 0 ? null : known,
    known_cost_usd: known,
    unknown_cost_attempts: unknown,
  };
}

/** What the candidates, as they are today, spent on these cells. */
export function currentSpendOf(cells: Cell[]): Spend {
  return spendOf(cells.flatMap(paymentsOf).filter((payment) => payment.isByCandidateNow));
}
