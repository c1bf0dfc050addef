import { describeFindings, type Finding } from '../../domain/audit/finding.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import {
  type CellState,
  type GraphFindings,
  RESULT_FILE,
  readCellState,
} from '../../domain/evidence/cell-state.ts';
import { type Outcome, outputOf, rootOf } from '../../pipeline/outcome.ts';
import { audit } from '../../rules/audit.ts';
import { drive } from '../../rules/drive.ts';
import { inspect } from '../../rules/inspect.ts';
import { install } from '../../rules/install.ts';
import { prepare } from '../../rules/prepare.ts';
import { result } from '../../rules/result.ts';
import { score } from '../../rules/score.ts';
import type { BugStatus, Peek } from './bug.ts';

export interface CellStatus extends CellState {
  handoff: 'prepared' | 'stale' | 'unprepared';
  /** Undefined until the audit is current. */
  findings?: Finding[];
}

/** A cell's state, with what a build found of it. */
export function cellStatusOf(
  cell: Cell,
  bug: BugStatus,
  peek: Peek,
  more: GraphFindings = {},
): CellStatus {
  const prepared = peek(prepare(cell));
  const state = readCellState(cell, { ...graphFindingsOf(cell, bug, peek), ...more });
  return {
    ...state,
    changed: state.changed.length > 0 ? state.changed : changesBehind(prepared),
    handoff: handoffState(prepared),
    findings: outputOf(peek(audit(cell))),
  };
}

function graphFindingsOf(cell: Cell, bug: BugStatus, peek: Peek): GraphFindings {
  const [prepared, audited] = [peek(prepare(cell)), peek(audit(cell))];
  const [driven, scored] = [peek(drive(cell)), peek(score(cell))];
  const isPrepared = prepared?.status === 'done';
  // Another spelling of the same commits is looked up again, but changes nothing.
  const isRespelt = scored?.status === 'unmet' && scored.cause.name === inspect(cell.bug).name;
  const failedInstall = outputOf(peek(install.baseline(cell.bug)))?.failure;
  const leaks = describeFindings(outputOf(audited) ?? [], 'blocks').join('\n');
  return {
    isPrepared,
    bugProblem: bug.state === 'rejected' ? notArmed(bug) : undefined,
    driveObstacle: failedInstall ?? failureBehind(audited ?? prepared) ?? leaks,
    driveError: driven?.status === 'failed' ? driven.error.message : undefined,
    scoreError: failureBehind(scored),
    changedSincePrepared: changesBehind(isPrepared ? audited : prepared),
    isResultFileEdited: changesBehind(peek(result(cell))).includes(RESULT_FILE),
    changedSinceScored: isRespelt ? [] : changesBehind(scored),
  };
}

function handoffState(prepared: Outcome | undefined): CellStatus['handoff'] {
  if (prepared?.status === 'done') return 'prepared';
  return changesBehind(prepared).length > 0 ? 'stale' : 'unprepared';
}

function notArmed({ bug, reason }: BugStatus): string {
  const why = reason ? ` (${reason})` : '';
  return `${bug.label} is not armed${why}`;
}

function changesBehind(outcome: Outcome | undefined): string[] {
  const root = rootOf(outcome);
  return root?.status === 'missing' ? root.changed : [];
}

function failureBehind(outcome: Outcome | undefined): string | undefined {
  const root = rootOf(outcome);
  return root?.status === 'failed' ? root.error.message : undefined;
}
