import { TOOLCHAINS } from '../../adapters/ecosystems/index.ts';
import { readToolVersion, stampOf } from '../../adapters/toolchains.ts';
import type { Memo } from '../../cache/memo.ts';
import { noteProbe } from '../../cache/read-log.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';

const versionsOf = memoize((_: Memo) => new Map<string, Promise<string>>());

/** The version of a toolchain's program on PATH, or "missing". */
export async function toolVersion(memo: Memo, name: string): Promise<string> {
  const version = await getOrAdd(versionsOf(memo), name, () => askVersion(memo, name));
  noteProbe(name, version);
  return version;
}

async function askVersion(memo: Memo, name: string): Promise<string> {
  const toolchain = TOOLCHAINS.find((one) => one.name === name);
  if (!toolchain) return 'missing';
  const stamp = stampOf(name);
  if (!stamp) return readToolVersion(toolchain);
  return memo.getOrCompute(`version ${stamp}`, () => readToolVersion(toolchain));
}
