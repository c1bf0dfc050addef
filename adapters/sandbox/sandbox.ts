import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withScratch } from '../folders.ts';
import { call } from '../process.ts';
import { findProgram } from '../toolchains.ts';
import { CONFINEMENT } from './bubblewrap.ts';

export type Isolation = 'bubblewrap' | 'none';

/** How work can be kept apart on this machine. */
export interface Sandbox {
  isolation: Isolation;
  /** Whether workspaces can be copy-on-write. If not, they are copies. */
  overlay: boolean;
  /** Why there is no bubblewrap, with the remedy. */
  lack?: string;
}

export const NO_SANDBOX: Sandbox = { isolation: 'none', overlay: false };

/** Tries bubblewrap for real, in `scratch`: kernels, containers and file systems each refuse in their own way. */
export async function detectSandbox(scratch: string): Promise<Sandbox> {
  if (!findProgram('bwrap')) {
    return {
      ...NO_SANDBOX,
      lack: 'bubblewrap is not installed (on Debian or Ubuntu: apt install bubblewrap)',
    };
  }
  return withScratch(async (folder) => {
    const [lower = '', upper = '', work = ''] = ['lower', 'upper', 'work'].map((name) =>
      join(folder, name),
    );
    for (const path of [lower, upper, work]) mkdirSync(path);
    const confined = [...CONFINEMENT, '--unshare-net', '--ro-bind', '/', '/', '--proc', '/proc'];
    const layered = await call('bwrap', [
      ...confined,
      '--overlay-src',
      lower,
      '--overlay',
      upper,
      work,
      lower,
      'true',
    ]);
    if (layered.ok) return { isolation: 'bubblewrap', overlay: true };
    const plain = await call('bwrap', [...confined, 'true']);
    if (plain.ok) return { isolation: 'bubblewrap', overlay: false };
    return {
      ...NO_SANDBOX,
      lack: `bubblewrap cannot start; allow unprivileged user namespaces (${plain.stderr})`,
    };
  }, scratch);
}
