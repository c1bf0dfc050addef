import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from '../../adapters/sandbox/workspace.ts';
import type { Candidate } from '../bench/candidates.ts';
import { isSecretName, masker, secretsIn } from '../secrets.ts';

/** What a candidate's agent is given of this machine. */
export interface Access extends Required<Pick<Command, 'env' | 'mounts' | 'bins'>> {
  mask(text: string): string;
}

export function accessOf(candidate: Candidate): Access {
  const passed = Object.fromEntries(candidate.passEnv.map((name) => [name, process.env[name]]));
  const written = Object.entries(candidate.setEnv).filter(([name]) => isSecretName(name));
  return {
    env: { ...passed, ...candidate.setEnv, BAKEOFF_MOUNT: candidate.mount[0] },
    mounts: candidate.mount.map((from) => ({ from })),
    bins: candidate.mount.flatMap(binsOf),
    mask: masker([...secretsIn(passed), ...written.map(([, value]) => value)]),
  };
}

/** Mounted programs can be called by name, wherever the bench lies. */
function binsOf(mount: string): string[] {
  const isFolder = statSync(mount, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? [join(mount, 'bin'), mount] : [dirname(mount)];
}
