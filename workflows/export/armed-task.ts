import type { Rebuild } from '../../adapters/ecosystems/ecosystem.ts';
import { findInCell } from '../../domain/audit/audit-cell.ts';
import { describeFindings } from '../../domain/audit/finding.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Proof } from '../../domain/evidence/documents.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { arm } from '../../rules/arm.ts';
import { inspect } from '../../rules/inspect.ts';
import { install } from '../../rules/install.ts';
import type { Peek } from '../status/bug.ts';
import type { CellStatus } from '../status/cell.ts';
import type { MatrixStatus } from '../status/matrix.ts';

/** A bug that is armed, and whose ticket and workspace hold no answer. */
export interface ArmedTask {
  bug: Bug;
  resolved: ResolvedBug;
  proof: Proof;
  /** That of the baseline's layer. */
  rebuild?: Rebuild;
}

export interface ChosenTasks {
  tasks: ArmedTask[];
  leftOut: { bug: string; reason: string }[];
}

/** `status` is that of a run which has audited one control's cell for each bug. */
export async function chooseTasks({ cells, peek }: MatrixStatus): Promise<ChosenTasks> {
  const chosen: ChosenTasks = { tasks: [], leftOut: [] };
  for (const cell of cells) {
    const found = await findTask(cell, peek);
    if (typeof found === 'string') chosen.leftOut.push({ bug: cell.cell.bug.label, reason: found });
    else chosen.tasks.push(found);
  }
  return chosen;
}

/** The task, or why there is none. */
async function findTask({ cell, detail }: CellStatus, peek: Peek): Promise<ArmedTask | string> {
  const { bug } = cell;
  const resolved = outputOf(peek(inspect(bug)));
  const arming = outputOf(peek(arm(bug)));
  const layer = outputOf(peek(install.baseline(bug)));
  if (!resolved?.found || !arming?.armed || !layer || layer.failure) return detail;
  // Nothing blocks a control, but an agent will read this.
  const findings = await findInCell(cell, { resolved, arming, layer, agentFolders: [] });
  const unwaived = findings.filter(({ name }) => !bug.auditAllow.includes(name));
  return (
    describeFindings(unwaived, 'blocks').join('\n') || {
      bug,
      resolved,
      proof: arming.proof,
      rebuild: layer.rebuild,
    }
  );
}

/** What other tools call a bug. */
export function instanceId({ project, id }: Bug): string {
  return `${project.id}__${id}`;
}
