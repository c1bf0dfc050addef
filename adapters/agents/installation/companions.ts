import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../toolchains/toolchains.ts';

export interface FoundProgram {
  name: string;
  path: string;
}

/** The programs of this machine that a CLI would otherwise download, which a sandbox forbids. */
export function findCompanions(program: string): FoundProgram[] {
  const path = program === 'opencode' ? findOpencodeRipgrep() : undefined;
  return path ? [{ name: 'rg', path }] : [];
}

/** Its own download comes first, since that one needs no library and no version manager. */
function findOpencodeRipgrep(): string | undefined {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return findProgram(join(cache, 'opencode/bin/rg')) ?? findProgram('rg');
}
