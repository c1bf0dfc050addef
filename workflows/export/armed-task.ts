import { describeFindings } from '../../domain/audit/finding.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Proof } from '../../domain/evidence/documents.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { inspect } from '../../rules/inspect.ts';
import type { MatrixStatus } from '../status/matrix.ts';

/** A bug that is armed, and whose ticket and workspace hold no answer. */
export interface ArmedTask {
  bug: Bug;
  resolved: ResolvedBug;
  proof: Proof;
}

export interface ChosenTasks {
  tasks: ArmedTask[];
  leftOut: { bug: string; reason: string }[];
}

/** `status` is that of a run which has audited one cell of each bug. */
export function chooseTasks({ bugs, cells, peek }: MatrixStatus): ChosenTasks {
  const chosen: ChosenTasks = { tasks: [], leftOut: [] };
  for (const { bug, arming, reason, detail } of bugs) {
    const resolved = outputOf(peek(inspect(bug)));
    const cell = cells.find((one) => one.cell.bug === bug);
    const problem = cell?.findings
      ? describeFindings(cell.findings, 'blocks').join('\n')
      : cell?.detail || 'it is not audited';
    if (!arming?.armed || !resolved?.found)
      chosen.leftOut.push({ bug: bug.label, reason: `it is not armed (${reason ?? detail})` });
    else if (problem) chosen.leftOut.push({ bug: bug.label, reason: problem });
    else chosen.tasks.push({ bug, resolved, proof: arming.proof });
  }
  return chosen;
}

/** What other tools call a bug. */
export function instanceId({ project, id }: Bug): string {
  return `${project.id}__${id}`;
}
