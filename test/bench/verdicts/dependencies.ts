import type { Bug } from '../../../domain/bench/project.ts';
import type { WorkspaceContents } from '../../../domain/environment/workspaces.ts';
import { Build } from '../../../pipeline/build.ts';
import { outputOf } from '../../../pipeline/outcome.ts';
import { install } from '../../../rules/install.ts';
import { setup } from '../../../rules/setup.ts';
import { snapshot } from '../../../rules/snapshot.ts';
import { warm } from '../../../rules/warm.ts';

/** The baseline with the fix's dependencies. Arming has left them in the cache. */
export async function borrowDependencies(bug: Bug): Promise<WorkspaceContents> {
  const { signal } = new AbortController();
  const build = new Build({ records: bug.bench.records, jobs: 1, signal, listener() {} });
  const tree = outputOf(await build.resolve(snapshot(bug)));
  const installed = outputOf(await build.resolve(bug.oracle.setup ? setup(bug) : install.fix(bug)));
  const compiled = outputOf(await build.resolve(warm.fix(bug)));
  if (tree && installed && compiled) return { tree, layers: [installed, compiled] };
  throw new Error(`${bug.name} armed, but its dependencies are not in the cache.`);
}
