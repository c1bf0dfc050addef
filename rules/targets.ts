import type { Task } from '../pipeline/rule.ts';
import { arm } from './arm/arm.ts';
import { audit } from './audit/audit.ts';
import { MANUAL } from './bench/candidates.ts';
import type { Cell } from './bench/cell.ts';
import type { Bug } from './bench/project.ts';
import { drive } from './drive/drive.ts';
import { evidenceOf } from './evidence/evidence.ts';
import { inspect } from './inspect.ts';
import { install } from './install/install.ts';
import { prepare } from './prepare/prepare.ts';
import { score } from './score/score.ts';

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

export function bugTasks(target: Target, bug: Bug): Task[] {
  if (target === 'clone') return [inspect(bug)];
  return target === 'install' ? [install.baseline(bug), install.fix(bug)] : [arm(bug)];
}

/** The last task of a cell that `target` asks for. It brings along all before it. */
export function cellTask(target: Target, cell: Cell): Task | undefined {
  const awaitsImport = cell.candidate.agent === MANUAL && evidenceOf(cell)?.needsDrive !== false;
  if (awaitsImport && reaches(target, 'drive')) return audit(cell);
  if (reaches(target, 'score')) return score(cell);
  if (target === 'drive') return drive(cell);
  if (target === 'audit') return audit(cell);
  return target === 'prepare' ? prepare(cell) : undefined;
}
