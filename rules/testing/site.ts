import type { Context, Task, TasksFor } from '../../pipeline/rule.ts';
import type { Bug } from '../bench/project.ts';
import { type Facts, inspect } from '../inspect.ts';
import { install } from '../install/install.ts';
import type { Layer } from '../install/layer.ts';
import { setup } from '../install/setup.ts';
import { warm } from '../install/warm.ts';
import { snapshot } from '../snapshot.ts';

interface SiteNeeds {
  facts: Facts;
  layer: Layer;
}

interface SiteGates {
  worktree: string;
  buildCache: Layer;
}

/** All that testing a tree of a bug takes. */
export type Site = SiteNeeds & SiteGates;

/** A site in the hands of a running rule. */
export interface Lab {
  bug: Bug;
  site: Site;
  context: Context;
}

export function siteNeeds(bug: Bug): TasksFor<SiteNeeds> {
  return { facts: inspect(bug), layer: testLayer(bug) };
}

export function siteGates(bug: Bug): TasksFor<SiteGates> {
  return { worktree: snapshot(bug), buildCache: warm.fix(bug) };
}

function testLayer(bug: Bug): Task<Layer, Layer> {
  return bug.oracle.setup ? setup(bug) : install.fix(bug);
}
