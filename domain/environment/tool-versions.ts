import { TOOLCHAINS, VERSIONED } from '../../adapters/ecosystems/index.ts';
import { installFromConda } from '../../adapters/toolchains/conda.ts';
import { readToolVersion, stampOf } from '../../adapters/toolchains/toolchains.ts';
import type { InstalledVersion, Versioned } from '../../adapters/toolchains/versions.ts';
import { isVersionOf, listUsableVersions } from '../../adapters/toolchains/versions.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Memo } from '../../cache/memo.ts';
import { digestPath } from '../../cache/path-digest.ts';
import type { TestSettings } from '../../manifest/types.ts';
import { type Bench, engineOf } from '../bench/bench.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Bug, Project } from '../bench/project.ts';
import { besideManifest } from '../bench/source.ts';
import type { WorkContext } from './work-context.ts';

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

type Wanted = TestSettings['toolchain'];

/** A version that a bug's `toolchain` puts in place of the one on PATH. */
interface Choice {
  toolchain: Versioned;
  wanted: string;
  /** Undefined until it is installed. */
  installed?: InstalledVersion;
}

/** It downloads nothing. */
export async function findChoices(bench: Bench, versions: Wanted = {}): Promise<Choice[]> {
  const choices: Choice[] = [];
  for (const toolchain of VERSIONED) {
    const written = versions[toolchain.name];
    if (!written) continue;
    const wanted = toolchain.normalize?.(written) ?? written;
    if (isVersionOf(wanted, await toolVersion(bench.records.memo, toolchain.program))) continue;
    const usable = listUsableVersions(toolchain, bench.cache);
    const installed = usable.find(({ version }) => isVersionOf(wanted, version));
    choices.push({ toolchain, wanted, installed });
  }
  return choices;
}

/** The version of a program that a bug's commands get, or "missing". */
export async function versionInUse(bench: Bench, versions: Wanted, name: string): Promise<string> {
  const choices = await findChoices(bench, versions);
  const choice = choices.find(({ toolchain }) => toolchain.program === name);
  if (!choice) return toolVersion(bench.records.memo, name);
  return choice.installed?.version ?? 'missing';
}

/** A bug's `toolchain`, with the release that each series stands for on this machine. */
export async function findExactVersions({ bench, settings }: Bug): Promise<Wanted> {
  if (!settings.toolchain || engineOf(bench)) return settings.toolchain;
  const exact = { ...settings.toolchain };
  for (const { name, program } of VERSIONED.filter((one) => exact[one.name]))
    exact[name] = await versionInUse(bench, settings.toolchain, program);
  return exact;
}

export async function installMissingVersions(
  bench: Bench,
  versions: Wanted,
  { notice, signal }: Pick<WorkContext, 'notice' | 'signal'>,
): Promise<void> {
  for (const { toolchain, wanted, installed } of await findChoices(bench, versions)) {
    if (installed) continue;
    const [spec, title] = [`${toolchain.condaName}=${wanted}`, `${toolchain.title} ${wanted}`];
    await installFromConda({ cache: bench.cache, spec, title, notice, signal });
  }
}

/** The chosen installations, each with the variables that it needs. */
export async function requireChosenVersions(
  bench: Bench,
  versions: Wanted,
): Promise<{ home: string; variables?: Record<string, string> }[]> {
  return (await findChoices(bench, versions)).map(({ toolchain, wanted, installed }) => {
    if (installed) return { home: installed.home, variables: toolchain.variables?.(installed) };
    throw new Error(`${toolchain.title} ${wanted} is not installed yet. Run \`bakeoff arm\`.`);
  });
}
