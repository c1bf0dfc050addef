import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { scratch, write } from '../rig/repo.ts';
import { filesOf } from './fixtures.ts';
import { reportRatio, timed } from './measure.ts';

export async function workspaceStart() {
  const folder = scratch();
  for (let index = 0; index < 20_000; index += 1) {
    write(`${folder}/snapshot`, { [`src/d${index % 200}/f${index}.js`]: `// ${index}\n` });
  }
  timed(folder, ['sh', '-c', filesOf(300, 'layer/workspace/node_modules/dep')]);
  await startWorkspace(folder);
  const ours = await startWorkspace(folder);
  const copy = timed(folder, ['cp', '-a', '.', scratch()]);
  reportRatio('Starting a workspace, 20,000 files and 300 MB', ours, copy, '`cp -a`', 0.1);
}

async function startWorkspace(from) {
  const began = performance.now();
  const workspace = await Workspace.create({
    sandbox: { isolation: 'bubblewrap', overlay: true },
    folder: scratch(),
    snapshot: `${from}/snapshot`,
    layers: [`${from}/layer`],
    tools: [],
    hidden: [],
  });
  await workspace.run({ script: 'test -d src', timeoutMs: 60_000 });
  return { seconds: (performance.now() - began) / 1000 };
}
