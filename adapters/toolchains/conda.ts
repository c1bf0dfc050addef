import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, writeAtomic } from '../../cache/files.ts';
import { withLock } from '../../cache/lock.ts';
import { removeFolder } from '../system/folders.ts';
import { call, type Environment, supervise } from '../system/process.ts';
import { lastLines } from '../text/excerpt.ts';
import { parseJsonLine } from '../text/lines.ts';
import { shellWords } from '../text/shell.ts';
import { findProgram } from './toolchains.ts';

const ONLY_CONDA_FORGE = ['--override-channels', '--channel', 'conda-forge'];
const TIMEOUT_MS = 30 * 60_000;
const SEARCH_TIMEOUT_MS = 2 * 60_000;
/** An installation cannot be moved into place, since it names its own path. So this is written last. */
const COMPLETE = '.bakeoff-complete';

export interface CondaRequest {
  cache: string;
  /** Such as "postgresql=15". Several are separated by spaces. */
  spec: string;
  /** Such as "PostgreSQL 15". */
  title: string;
  notice(text: string): void;
  signal?: AbortSignal;
}

/** Installs a package of conda-forge into the cache, unless it is there. Returns its prefix. */
export async function installFromConda(request: CondaRequest): Promise<string> {
  const { cache, spec, signal } = request;
  const prefix = condaPrefix(cache, spec);
  if (isComplete(prefix)) return prefix;
  const installOnce = async (): Promise<void> => {
    if (!isComplete(prefix)) await install(request, prefix);
  };
  // One lock for all packages, since they share what is downloaded.
  await withLock(join(cache, 'locks', 'conda'), installOnce, signal);
  return prefix;
}

/** Where a package is, or would be, installed. */
export function condaPrefix(cache: string, spec: string): string {
  return join(cache, 'programs', spec.replace(/[^\w.]+/g, '-'));
}

/** The prefixes of all that is installed in the cache. */
export function listCondaPrefixes(cache: string): string[] {
  const folder = join(cache, 'programs');
  return listFolder(folder)
    .map((name) => join(folder, name))
    .filter(isComplete);
}

/** The version of a package in a prefix, if it is there. */
export function readCondaVersion(prefix: string, name: string): string | undefined {
  const records = listFolder(join(prefix, 'conda-meta'));
  const parts = records.map((file) => file.match(/^(.+)-([^-]+)-[^-]+\.json$/) ?? []);
  return parts.find(([, recorded]) => recorded === name)?.[2];
}

/** The releases of a package that can be installed. None, without micromamba or the network. */
export async function listCondaVersions(cache: string, name: string): Promise<string[]> {
  const micromamba = findMicromamba();
  if (!micromamba) return [];
  const { stdout } = await call(micromamba, ['search', '--json', ...ONLY_CONDA_FORGE, name], {
    env: environmentFor(cache),
    signal: AbortSignal.timeout(SEARCH_TIMEOUT_MS),
  });
  const found = parseJsonLine<{ result?: { pkgs?: { version: string }[] } }>(stdout.toString());
  const versions = (found?.result?.pkgs ?? []).map(({ version }) => version);
  return [...new Set(versions)].filter((version) => /^[\d.]+$/.test(version));
}

function environmentFor(cache: string): Environment {
  const downloads = join(cache, 'downloads', 'conda');
  return { ...process.env, MAMBA_ROOT_PREFIX: downloads, CONDA_PKGS_DIRS: join(downloads, 'pkgs') };
}

/** Its shell set-up defines a function and this variable, and may leave it off PATH. */
function findMicromamba(): string | undefined {
  return findProgram('micromamba') ?? findProgram(process.env.MAMBA_EXE ?? 'micromamba');
}

function isComplete(prefix: string): boolean {
  return existsSync(join(prefix, COMPLETE));
}

async function install(request: CondaRequest, prefix: string): Promise<void> {
  const { cache, spec, title, notice, signal } = request;
  const micromamba = findMicromamba();
  if (!micromamba) throw new Error(describeNoMicromamba(title));
  notice(`Installing ${title} from conda-forge into bakeoff's cache (once).`);
  await removeFolder(prefix);
  const packages = spec.split(' ');
  const create = ['create', '--yes', '--prefix', prefix, ...ONLY_CONDA_FORGE, ...packages];
  const env = environmentFor(cache);
  const exit = await supervise([micromamba, ...create], { env, timeoutMs: TIMEOUT_MS, signal });
  if (exit.code === 0) return writeAtomic(join(prefix, COMPLETE), `${spec}\n`);
  await removeFolder(prefix);
  signal?.throwIfAborted();
  throw new Error(describeFailure(request, exit.timedOut ? 'It timed out.' : exit.output));
}

function describeNoMicromamba(title: string): string {
  const commands =
    process.platform === 'darwin'
      ? '`brew install micromamba`'
      : 'see https://mamba.readthedocs.io';
  return `${title} is needed, and is not on this machine. Install it, or install micromamba (${commands}) so that bakeoff can. Then run again.`;
}

function describeFailure({ spec, title }: CondaRequest, output: string): string {
  const name = spec.match(/^[\w.-]+/)?.[0] ?? spec;
  const search = shellWords(['micromamba', 'search', ...ONLY_CONDA_FORGE, name]);
  return [
    `${title} is needed, and could not be installed from conda-forge:`,
    lastLines(output.trim(), 4),
    `Install it yourself, or ask for a version that \`${search}\` lists.`,
  ].join('\n');
}
