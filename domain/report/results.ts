import { rmSync } from 'node:fs';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import { setAside } from '../bench/bench.ts';
import type { Candidate } from '../bench/candidates.ts';
import { type Cell, resultPath, treatmentOf } from '../bench/cell.ts';
import { type CellState, isLive, readCellState } from '../evidence/cell-state.ts';
import { costOf, tokensOf } from '../evidence/cost.ts';
import type { Attempt } from '../evidence/documents.ts';

const SIGNATURE = '"generated_by": "bakeoff"';

/** The content of a cell's result file. Only scored and pending cells have one. */
export function resultOf(cellState: CellState): object | undefined {
  const { cell, attempt, verdict, quality } = cellState;
  if (!quality || !attempt) return undefined;
  const { bug, candidate } = cell;
  const { commits } = verdict ?? attempt;
  return {
    generated_by: 'bakeoff',
    project: bug.project.id,
    bug: bug.id,
    // A new key in a fix's file would make the gates take every existing file for an edited one.
    kind: bug.kind === 'fix' ? undefined : bug.kind,
    baseline_sha: commits.baseline,
    fix_sha: commits.fix,
    candidate: candidate.key,
    trial: cell.trial,
    round: cell.round,
    treatment: treatmentOf(candidate),
    agent: candidate.agent,
    model: candidate.model ?? '',
    effort: candidate.effort ?? '',
    provider: candidate.provider ?? '',
    live: isLive(cellState),
    imported: attempt.origin === 'imported',
    isolation: attempt.isolation,
    network: attempt.network,
    outcome: outcomeOf(cellState),
    evidence: verdict && {
      kind: verdict.evidence,
      oracle: verdict.oracle,
      reason: verdict.reason,
      failed: verdict.failed,
      broke: verdict.broke,
      tests_from: verdict.tests_from,
    },
    ignored_changes: verdict?.ignored_changes ?? [],
    patch_masked: attempt.exact_patch !== undefined,
    waivers: attempt.waivers,
    compliance: { rate: null, note: 'not measured' },
    metrics: metricsOf(attempt, verdict !== undefined, candidate),
    trace_found: verdict !== undefined && attempt.origin === 'agent',
    ended: attempt.ended,
    notes: attempt.reason,
    pending_reason: verdict ? undefined : attempt.reason,
  };
}

function outcomeOf({ verdict, quality }: CellState): object {
  const status = quality === 'failed' ? 'fail' : 'pass';
  return {
    oracle_pass: verdict ? status === 'pass' : null,
    oracle_status: verdict ? status : 'absent',
    suite_pass: verdict?.suite_pass ?? null,
    build_pass: null,
    adjudicated: false,
    adjudication_note: '',
    quality,
  };
}

function metricsOf(attempt: Attempt, isScored: boolean, candidate: Candidate): object {
  const { usage, seconds, origin } = attempt;
  const cost = costOf(attempt, candidate);
  return {
    cost_usd: isScored ? cost.usd : null,
    cost_basis: cost.basis,
    total_tokens: tokensOf(usage),
    input_tokens: usage?.input_tokens ?? null,
    cached_input_tokens: usage?.cached_input_tokens ?? null,
    output_tokens: usage?.output_tokens ?? null,
    wall_time_s: isScored ? seconds : null,
    guidance_turns: 0,
    agent_calls: isScored && origin === 'agent' ? 1 : 0,
  };
}

/** What a cell's result file should hold. Undefined if it should have none. */
export function readResultText(cell: Cell): string | undefined {
  const result = resultOf(readCellState(cell));
  return result && toJson(result);
}

/** For the gates and `summarize --check`, which vouch for the file itself and need no cache. */
export function matchesEvidence(cell: Cell): boolean {
  return readText(resultPath(cell)) === readResultText(cell);
}

/** A file that bakeoff did not write is moved, never lost. */
export function writeResult(cell: Cell): void {
  const path = resultPath(cell);
  const [existing, wanted] = [readText(path), readResultText(cell)];
  if (existing === wanted) return;
  const isForeign = existing && !existing.includes(SIGNATURE);
  if (wanted === undefined) {
    if (!isForeign) rmSync(path);
    return;
  }
  if (isForeign) setAside(cell.bench, path);
  writeAtomic(path, wanted);
}
