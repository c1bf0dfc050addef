import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { WorkspaceSpec } from '../../../adapters/sandbox/sandbox.ts';
import { Workspace } from '../../../adapters/sandbox/workspace.ts';
import { withScratch } from '../../../adapters/system/folders.ts';
import type { Bench } from '../../bench/bench.ts';

/** An empty workspace in the agent's sandbox, which lasts until `work` ends. */
export function withScratchWorkspace<Result>(
  { sandbox, image, agentLayer }: Pick<WorkspaceSpec, 'sandbox' | 'image' | 'agentLayer'>,
  bench: Bench,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  // An unconfined CLI searches upwards, and must not find the bench's own settings.
  const parent = sandbox.isolation === 'none' ? tmpdir() : join(bench.cache, 'tmp');
  return withScratch(async (folder) => {
    const spec = {
      sandbox: { ...sandbox, overlay: false },
      folder,
      image,
      agentLayer,
      layers: [],
      tools: [],
      hidden: [bench.root],
    };
    return work(await Workspace.create(spec));
  }, parent);
}
