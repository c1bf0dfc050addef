import { idOf } from '../../domain/bench/projects.ts';
import { costOf } from '../../domain/evidence/cost.ts';
import { patchNotesJson } from '../../domain/evidence/patch-notes.ts';
import { readPassedShare } from '../../domain/report/fail-to-pass.ts';
import { reportPath } from '../../domain/report/files.ts';
import { readCause } from '../../domain/report/why/cause.ts';
import type { CellPlan } from '../../workflows/run/approval.ts';
import type { RunResult } from '../../workflows/run/execute.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import type { BugStatus } from '../../workflows/status/bug.ts';
import type { CellStatus } from '../../workflows/status/cell.ts';
import type { MatrixStatus } from '../../workflows/status/matrix.ts';
import { ceilingOf, powerLines, replacedBy } from './plan.ts';

// Scripts read these keys. Add to them, and change none.

export function resultJson({
  run,
  status,
  plan,
  refusal,
  isSettled,
  published,
  exitCode,
}: RunResult): object {
  return {
    ok: exitCode === EXIT.done,
    ran: run.ran,
    ...statusJson(status),
    plan: { ...planJson(plan), refusal },
    settled: isSettled,
    recommendation: published?.recommendation,
    lost: published?.lost,
    errors: [...run.errors].map(({ message }) => message),
    report: published && reportPath(run.matrix.bench, 'report.md'),
  };
}

export function statusJson({ matrix, bugs, cells }: MatrixStatus): object {
  return {
    project: idOf(matrix.projects),
    projects: matrix.projects.map(({ id }) => id),
    bugs: bugs.map(bugJson),
    cells: cells.map(cellJson),
  };
}

export function planJson(plan: CellPlan): object {
  const cells = plan.offers.map((offer) => {
    const { bug, candidate, trial, round } = offer.task.subject;
    return {
      project: bug.project.id,
      bug: bug.id,
      kind: bug.kind,
      candidate: candidate.key,
      trial,
      round,
      agent: candidate.agent,
      model: candidate.model ?? null,
      attempt: offer.terms.attempt,
      max_cost_usd: offer.terms.cap,
      replaces: replacedBy(offer) ?? null,
      ...offer.terms.conditions,
    };
  });
  return {
    digest: plan.digest,
    cells,
    max_cost_usd: ceilingOf(plan),
    power: powerLines(plan)[0] ?? null,
  };
}

export function bugJson({
  bug,
  state,
  reason,
  detail,
  changed,
  arming,
  proved,
  strength,
}: BugStatus): object {
  const proof = arming?.armed ? arming.proof : proved?.proof;
  return {
    project: bug.project.id,
    id: bug.id,
    kind: bug.kind,
    armed: state === 'armed',
    proved: proof !== undefined,
    reason,
    fail_to_pass: proof?.fail_to_pass ?? [],
    pass_to_pass: proof?.pass_to_pass ?? [],
    flaky: proof?.flaky ?? [],
    failing_with_fix: proof?.failing_with_fix ?? [],
    red: proof?.red ?? null,
    evidence: proof?.evidence ?? null,
    strength: strength ?? null,
    changed,
    detail,
  };
}

export function cellJson(status: CellStatus): object {
  const { cell, state, quality, changed, detail, findings, attempt, verdict } = status;
  return {
    project: cell.bug.project.id,
    bug: cell.bug.id,
    kind: cell.bug.kind,
    candidate: cell.candidate.key,
    trial: cell.trial,
    round: cell.round,
    state,
    quality,
    cause: readCause(status),
    fail_to_pass_share: readPassedShare(status),
    changed,
    detail,
    findings: findings ?? [],
    ignored_changes: verdict?.ignored_changes ?? [],
    patch_masked: attempt?.exact_patch !== undefined,
    cost_usd: attempt ? costOf(attempt, cell.candidate).usd : null,
    served_models: attempt?.served_models ?? [],
    ...patchNotesJson(status),
  };
}
