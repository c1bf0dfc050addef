import type { Plan } from '../../pipeline/plan.ts';
import { capHolder } from '../../rules/drive/access.ts';
import { cellOfOffer } from '../../rules/drive/offer.ts';
import { costOf } from '../../rules/evidence/cost.ts';
import { reportPath } from '../../rules/summarize/summarize.ts';
import type { BugView } from '../../rules/view/bug.ts';
import type { CellView } from '../../rules/view/cell.ts';
import type { Survey } from '../../rules/view/survey.ts';
import type { Finish } from '../execute.ts';
import { EXIT } from '../exit.ts';
import { ceilingOf, powerLines, replacedBy } from './plan.ts';

// Scripts read these keys. Add to them, and change none.

export function finishJson({ run, survey, plan, refusal, headline, exitCode }: Finish): object {
  return {
    ok: exitCode === EXIT.done,
    ran: run.ran,
    ...surveyJson(survey),
    plan: { ...planJson(plan), refusal },
    errors: [...run.errors].map(({ message }) => message),
    report: headline && reportPath(run.matrix.bench, 'report.md'),
  };
}

export function surveyJson({ matrix, bugs, cells }: Survey): object {
  return { project: matrix.project.id, bugs: bugs.map(bugJson), cells: cells.map(cellJson) };
}

export function planJson(plan: Plan): object {
  const cells = plan.offers.map((offer) => {
    const { bug, candidate, trial } = cellOfOffer(offer);
    return {
      bug: bug.id,
      candidate: candidate.key,
      trial,
      agent: candidate.agent,
      model: candidate.model ?? null,
      attempt: offer.terms.attempt,
      max_cost_usd: offer.terms.cap,
      replaces: replacedBy(offer) ?? null,
      ...offer.terms.conditions,
      cap_held_by: capHolder(candidate),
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
  strength,
}: BugView): object {
  const proof = arming?.armed ? arming.proof : undefined;
  return {
    id: bug.id,
    armed: state === 'armed',
    reason,
    fail_to_pass: proof?.fail_to_pass ?? [],
    pass_to_pass: proof?.pass_to_pass ?? [],
    flaky: proof?.flaky ?? [],
    red: proof?.red ?? null,
    evidence: proof?.evidence ?? null,
    strength: strength ?? null,
    changed,
    detail,
  };
}

export function cellJson({
  cell,
  state,
  quality,
  changed,
  detail,
  findings,
  evidence,
}: CellView): object {
  return {
    bug: cell.bug.id,
    candidate: cell.candidate.key,
    trial: cell.trial,
    state,
    quality,
    changed,
    detail,
    findings: findings ?? [],
    ignored_changes: evidence?.verdict?.ignored_changes ?? [],
    cost_usd: evidence?.attempt ? costOf(evidence.attempt, cell.candidate.price).usd : null,
  };
}
