import type { Task } from '../../pipeline/rule.ts';
import type { Bug } from '../bench/project.ts';
import { install } from './install.ts';
import type { Layer } from './layer.ts';
import { setup } from './setup.ts';
import { warm } from './warm.ts';

/** Every task that may make a layer for the bug. */
export function layerTasks(bug: Bug): Task<Layer>[] {
  return [install.baseline, install.fix, warm.baseline, warm.fix, setup].map((rule) => rule(bug));
}
