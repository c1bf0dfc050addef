import { groupBy } from '../bench/maps.ts';
import type { CellState } from '../evidence/cell-state.ts';
import type { StoredProof } from '../evidence/documents.ts';
import { rounded, sum } from './statistics.ts';

interface PassedTests {
  passed: number;
  total: number;
  share: number;
}

/** How near a candidate's failed attempts came. */
export interface FailedAttempts {
  /** The bug is the unit: its failed trials are averaged first. Null if no share is known. */
  fail_to_pass_share: number | null;
  /** How many failed attempts have a known share. */
  fail_to_pass_attempts: number;
}

/**
 * With any other reason, such as a timeout or a missing report, a test is listed as failed whether
 * or not it ran. Code that does not build or load does fail the tests that need it.
 */
const REASONS_WITH_RESULTS = ['oracle-failed', 'build-failed', 'load-error'];

/**
 * How many of the fail-to-pass tests a failed attempt passed, leaving out those that varied.
 * Undefined for any other cell, and where the evidence does not tell.
 */
export function readPassedTests({ cell, quality, verdict }: CellState): PassedTests | undefined {
  if (quality !== 'failed' || verdict?.evidence !== 'per-test') return undefined;
  if (!REASONS_WITH_RESULTS.includes(verdict.reason)) return undefined;
  const proof = cell.bug.proofs.document<StoredProof>(`${verdict.proof}.json`);
  if (!proof) return undefined;
  const total = proof.fail_to_pass.filter((id) => !verdict.flaky?.includes(id)).length;
  const passed = total - verdict.failed.length;
  return { passed, total, share: rounded(passed / total) };
}

export function readPassedShare(state: CellState): number | null {
  return readPassedTests(state)?.share ?? null;
}

export function readFailedAttempts(states: CellState[]): FailedAttempts {
  const sharesByBug = [...groupBy(states, ({ cell }) => cell.bug).values()]
    .map((trials) => trials.flatMap((trial) => readPassedShare(trial) ?? []))
    .filter((shares) => shares.length > 0);
  return {
    fail_to_pass_share: sharesByBug.length > 0 ? rounded(mean(sharesByBug.map(mean))) : null,
    fail_to_pass_attempts: sharesByBug.flat().length,
  };
}

function mean(values: number[]): number {
  return sum(values) / values.length;
}
