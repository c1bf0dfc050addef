import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { buildLayer } from '../environment/build-layer.ts';
import { readDependencies, withPreludes } from '../environment/install-plan.ts';
import type { Layer } from '../environment/layer.ts';
import type { WorkContext } from '../environment/work-context.ts';
import { composeTree } from './files/compose.ts';

/** Runs `oracle.setup` on the baseline with the oracle, and keeps what it adds to `installed`. */
export async function buildSetupLayer(
  bug: Bug,
  resolved: ResolvedBug,
  installed: Layer,
  context: WorkContext,
): Promise<Layer> {
  const { edits } = await composeTree(bug, resolved, resolved.baseline);
  const tree = await bug.mirror.applyEdits(resolved.baseline, edits);
  const dependencies = await readDependencies(bug.mirror, tree, bug.settings.cwd);
  const written = bug.oracle.setup ?? '';
  const command = withPreludes(written, dependencies);
  return buildLayer(bug, { command, tree, hasSource: true, written, onto: [installed] }, context);
}
