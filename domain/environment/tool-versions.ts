import { TOOLCHAINS, VERSIONED } from '../../adapters/ecosystems/index.ts';
import { readToolVersion, stampOf } from '../../adapters/toolchains/toolchains.ts';
import type { InstalledVersion } from '../../adapters/toolchains/versions.ts';
import { isVersionOf, listInstalledVersions } from '../../adapters/toolchains/versions.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Memo } from '../../cache/memo.ts';
import { digestPath } from '../../cache/path-digest.ts';
import type { TestSettings } from '../../manifest/types.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { besideManifest } from '../bench/source.ts';

const versionsOf = memoize((_: Memo) => new Map<string, Promise<string>>());

/** The version of a toolchain's program on PATH, or "missing". */
export function toolVersion(memo: Memo, name: string): Promise<string> {
  return getOrAdd(versionsOf(memo), name, () => askVersion(memo, name));
}

async function askVersion(memo: Memo, name: string): Promise<string> {
  const toolchain = TOOLCHAINS.find((one) => one.name === name);
  if (!toolchain) return 'missing';
  const stamp = stampOf(name);
  if (!stamp) return readToolVersion(toolchain);
  return memo.getOrCompute(`version ${stamp}`, () => readToolVersion(toolchain));
}

/** The digest of the programs in `project.tools`, if there are any. */
export const digestTools = memoize((project: Project): string | undefined => {
  const folders = project.tools.map((path) => besideManifest(project, path));
  const { memo } = project.bench.records;
  return folders.length > 0
    ? digestOf(folders.map((folder) => digestPath(folder, memo)))
    : undefined;
});

/** By program, the installations that a bug's `toolchain` puts in place of those on PATH. */
export async function findChosenVersions(
  memo: Memo,
  wanted: TestSettings['toolchain'] = {},
): Promise<Map<string, InstalledVersion>> {
  const chosen = new Map<string, InstalledVersion>();
  for (const toolchain of VERSIONED) {
    const { name, title, program } = toolchain;
    const series = wanted[name];
    if (!series || isVersionOf(series, await toolVersion(memo, program))) continue;
    const installed = listInstalledVersions(toolchain).find(({ version }) =>
      isVersionOf(series, version),
    );
    if (!installed) {
      const remedy = 'Install it with a version manager, or put it first on PATH.';
      throw new Error(
        `The manifest's toolchain asks for ${title} ${series}, which is not here. ${remedy}`,
      );
    }
    chosen.set(program, installed);
  }
  return chosen;
}
