import { type Outcome, outputOf, rootOf } from '../../pipeline/outcome.ts';
import { audit } from '../audit/audit.ts';
import type { Finding } from '../audit/finding.ts';
import type { Cell } from '../bench/cell.ts';
import { drive } from '../drive/drive.ts';
import { type Evidence, evidenceOf } from '../evidence/evidence.ts';
import { install } from '../install/install.ts';
import { prepare } from '../prepare/prepare.ts';
import { score } from '../score/score.ts';
import { isResultCurrent } from '../summarize/results.ts';
import type { BugView, Peek } from './bug.ts';

export type State = Evidence['state'] | 'unprepared' | 'ready' | 'blocked';

export interface CellView {
  cell: Cell;
  state: State;
  quality: Evidence['quality'];
  /** The inputs or outputs that differ. */
  changed: string[];
  detail: string;
  handoff: 'prepared' | 'stale' | 'unprepared';
  /** Undefined until the audit is current. */
  findings?: Finding[];
  evidence?: Evidence;
}

type Status = Pick<CellView, 'state' | 'detail'> & Partial<CellView>;

/** How a cell stands: what the ledger holds of it, in the light of what the graph found. */
export function viewCell(cell: Cell, bug: BugView, peek: Peek, checkResultFile = false): CellView {
  const evidence = evidenceOf(cell);
  const prepared = peek(prepare(cell));
  const changed = changesBehind(prepared);
  const handoff = handoffState(prepared);
  const view: CellView = {
    cell,
    state: 'unprepared',
    quality: null,
    changed,
    detail: '',
    handoff,
    findings: outputOf(peek(audit(cell))),
    evidence,
  };
  const status =
    evidence?.needsDrive === false ? afterDrive(evidence, bug, peek) : beforeDrive(view, bug, peek);
  if (checkResultFile && status.quality && evidence && !isResultCurrent(evidence)) {
    return {
      ...view,
      state: 'stale',
      changed: ['result file'],
      detail: 'its result file is edited or missing',
    };
  }
  return { ...view, ...status, changed: status.changed?.length ? status.changed : changed };
}

function handoffState(prepared: Outcome | undefined): CellView['handoff'] {
  if (prepared?.status === 'done') return 'prepared';
  return changesBehind(prepared).length > 0 ? 'stale' : 'unprepared';
}

function afterDrive(evidence: Evidence, bug: BugView, peek: Peek): Status {
  const { cell, state, quality, changed, detail } = evidence;
  if (state === 'running' || !evidence.attempt) return { state, detail };
  if (bug.state === 'rejected') return { state: 'blocked', changed, detail: notArmed(bug) };
  const scored = peek(score(cell));
  const failure = failureBehind(scored);
  if (failure) return { state: 'error', detail: failure };
  // Another spelling of the same commits is looked up again, but changes nothing.
  const isRespelt = scored?.status === 'unmet' && scored.cause.rule.name === 'inspect';
  const behind = isRespelt ? [] : changesBehind(scored);
  if (state !== 'scored' || behind.length === 0) return { state, quality, changed, detail };
  return { state: 'stale', changed: behind, detail: 'to be scored again, for free' };
}

function beforeDrive(view: CellView, bug: BugView, peek: Peek): Status {
  const { cell, evidence } = view;
  const driven = peek(drive(cell));
  if (driven?.status === 'failed' && evidence?.state !== 'interrupted') {
    return { state: 'error', detail: driven.error.message };
  }
  if (evidence && evidence.state !== 'stale') {
    return { state: evidence.state, quality: evidence.quality, detail: evidence.detail };
  }
  const obstacle = obstacleOf(view, bug, peek);
  if (obstacle) return { state: 'blocked', changed: evidence?.changed, detail: obstacle };
  if (evidence) return { state: 'stale', changed: evidence.changed, detail: evidence.detail };
  if (view.handoff === 'unprepared') return { state: 'unprepared', detail: '' };
  const changed = view.handoff === 'stale' ? view.changed : changesBehind(peek(audit(cell)));
  if (changed.length === 0) return { state: 'ready', detail: '' };
  return { state: 'stale', changed, detail: 'to be prepared again, for free' };
}

function obstacleOf({ cell, findings }: CellView, bug: BugView, peek: Peek): string | undefined {
  if (bug.state === 'rejected') return notArmed(bug);
  const failedInstall = outputOf(peek(install.baseline(cell.bug)))?.failure;
  const failure = failedInstall ?? failureBehind(peek(audit(cell)) ?? peek(prepare(cell)));
  return failure ?? (describeFindings(findings ?? [], 'blocks').join('\n') || undefined);
}

export function describeFindings(
  findings: Finding[],
  ...severities: Finding['severity'][]
): string[] {
  const chosen = findings.filter(({ severity }) => severities.includes(severity));
  return chosen.map(
    ({ name, severity, message }) =>
      `${name}${severity === 'waived' ? ' (waived)' : ''}: ${message}`,
  );
}

function notArmed({ bug, reason }: BugView): string {
  return `${bug.id} is not armed${reason ? ` (${reason})` : ''}`;
}

function changesBehind(outcome: Outcome | undefined): string[] {
  const root = rootOf(outcome);
  return root?.status === 'missing' ? root.changed : [];
}

function failureBehind(outcome: Outcome | undefined): string | undefined {
  const root = rootOf(outcome);
  return root?.status === 'failed' ? root.error.message : undefined;
}
