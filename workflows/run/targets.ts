import type { Cell } from '../../domain/bench/cell.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { awaitsImport } from '../../domain/evidence/cell-state.ts';
import type { Task, TaskOn } from '../../pipeline/rule.ts';
import { arm } from '../../rules/arm.ts';
import { audit } from '../../rules/audit.ts';
import { drive } from '../../rules/drive.ts';
import { flag } from '../../rules/flag.ts';
import { inspect } from '../../rules/inspect.ts';
import { install } from '../../rules/install.ts';
import { prepare } from '../../rules/prepare.ts';

/** The rules that are also commands, in the order of the graph. */
export const TARGETS = [
  'clone',
  'install',
  'arm',
  'prepare',
  'audit',
  'drive',
  'score',
  'summarize',
] as const;

export type Target = (typeof TARGETS)[number];

export function reaches(target: Target, step: Target): boolean {
  return TARGETS.indexOf(target) >= TARGETS.indexOf(step);
}

/** The tasks that a run asks the graph for. */
export interface Goal {
  bugTasks(bug: Bug): Task[];
  /** It brings along all the tasks before it. */
  lastTask(cell: Cell): Task | undefined;
  paidTask(cell: Cell): TaskOn<Cell>;
}

/** The command that a rule's work is counted under. Both steps of arming are `arm`. */
export function commandOf({ rule }: Task): string {
  return rule.name === 'prove' ? 'arm' : rule.name;
}

export function goalOf(target: Target): Goal {
  return {
    bugTasks: (bug) => bugTasks(target, bug),
    lastTask: (cell) => lastTask(target, cell),
    paidTask: drive,
  };
}

function bugTasks(target: Target, bug: Bug): Task[] {
  if (target === 'clone') return [inspect(bug)];
  return target === 'install' ? [install.baseline(bug), install.fix(bug)] : [arm(bug)];
}

function lastTask(target: Target, cell: Cell): Task | undefined {
  if (reaches(target, 'drive') && awaitsImport(cell)) return audit(cell);
  if (reaches(target, 'score')) return flag(cell);
  if (target === 'drive') return drive(cell);
  if (target === 'audit') return audit(cell);
  return target === 'prepare' ? prepare(cell) : undefined;
}
