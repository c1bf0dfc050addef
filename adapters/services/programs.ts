import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder } from '../../cache/files.ts';
import { call } from '../system/process.ts';
import {
  condaPrefix,
  installFromConda,
  listCondaPrefixes,
  listCondaVersions,
  readCondaVersion,
} from '../toolchains/conda.ts';
import { findKeg } from '../toolchains/homebrew.ts';
import { findProgram } from '../toolchains/toolchains.ts';
import type { Program, Server } from './server.ts';

export interface ProgramContext {
  cache: string;
  notice(text: string): void;
  signal: AbortSignal;
}

/** A release that can be had: on this machine if it has a program, and else from conda-forge. */
interface Offer {
  release: string;
  program?: Program;
}

const MOST_TRIES = 3;

/** The preferred version from this machine, else from conda-forge, else the nearest that can be had. */
export async function obtainProgram(
  server: Server,
  version: string | undefined,
  context: ProgramContext,
): Promise<Program> {
  const own = await findOwnPrograms(server);
  const wanted = releaseOf(server, version ?? own[0]?.version ?? server.usualVersion);
  const fitting = own.find((program) => isOf(wanted, program.version));
  if (fitting) return fitting;
  const { cache } = context;
  const isInstalled = listCondaPrefixes(cache).includes(condaPrefix(cache, specOf(server, wanted)));
  if (isInstalled) return install(server, wanted, context);

  const offers = await listOffers(server, wanted, own, context);
  const program = await takeFirst(server, offers.slice(0, MOST_TRIES), context);
  if (version && !isOf(wanted, program.version)) {
    const nearest = `the nearest, ${program.version}, is used`;
    context.notice(
      `${server.title} ${version} is not on this machine or conda-forge, so ${nearest}.`,
    );
  }
  return program;
}

/** The installations in the cache that `obtainProgram` may choose. */
export function findPrefixesInUse(
  server: Server,
  version: string | undefined,
  cache: string,
): string[] {
  const installed = listInstalled(server, cache).map(({ prefix }) => prefix);
  const wanted = releaseOf(server, version ?? server.usualVersion);
  const exact = condaPrefix(cache, specOf(server, wanted));
  return installed.includes(exact) ? [exact] : installed;
}

function listInstalled({ packages }: Server, cache: string): { prefix: string; version: string }[] {
  return listCondaPrefixes(cache).flatMap((prefix) => {
    const version = readCondaVersion(prefix, packages[0] ?? '');
    return version ? [{ prefix, version }] : [];
  });
}

/** Nearest first. With nothing on offer, the installer is left to say why. */
async function listOffers(
  server: Server,
  wanted: string,
  own: Program[],
  { cache }: ProgramContext,
): Promise<Offer[]> {
  const listed = [
    ...listInstalled(server, cache).map(({ version }) => version),
    ...(await listCondaVersions(cache, server.packages[0] ?? '')),
  ];
  const releases = listed.map((version) =>
    isOf(wanted, version) ? wanted : releaseOf(server, version),
  );
  const offers: Offer[] = [
    ...own.map((program) => ({ release: releaseOf(server, program.version), program })),
    ...[...new Set(releases)].map((release) => ({ release })),
  ];
  const distance = ({ release }: Offer): number =>
    Math.abs(positionOf(server, release) - positionOf(server, wanted));
  offers.sort((left, right) => distance(left) - distance(right));
  return offers.length > 0 ? offers : [{ release: wanted }];
}

async function takeFirst(
  server: Server,
  offers: Offer[],
  context: ProgramContext,
): Promise<Program> {
  const failures: unknown[] = [];
  for (const { release, program } of offers) {
    try {
      return program ?? (await install(server, release, context));
    } catch (error) {
      context.signal.throwIfAborted();
      failures.push(error);
    }
  }
  throw failures[0];
}

async function install(server: Server, release: string, context: ProgramContext): Promise<Program> {
  const title = `${server.title} ${release}`;
  const prefix = await installFromConda({ ...context, title, spec: specOf(server, release) });
  const path = realpathSync(join(prefix, 'bin', server.programs[0] ?? ''));
  return { path, version: (await readVersion(path)) ?? release, folders: [realpathSync(prefix)] };
}

function specOf({ packages }: Server, release: string): string {
  return packages.map((name) => `${name}=${release}`).join(' ');
}

/** The one on PATH comes first. */
async function findOwnPrograms({ programs, places }: Server): Promise<Program[]> {
  const { default: glob } = await import('fast-glob');
  const onPath = programs.flatMap((name) => findProgram(name) ?? []);
  const elsewhere = places.length > 0 ? await glob(places, { suppressErrors: true }) : [];
  const found = await Promise.all([...onPath, ...elsewhere].map(describeProgram));
  return found.filter((program) => program !== undefined);
}

async function describeProgram(found: string): Promise<Program | undefined> {
  const version = await readVersion(found);
  const path = realpathSync(found);
  return version ? { path, version, folders: findFolders(dirname(dirname(path))) } : undefined;
}

async function readVersion(program: string): Promise<string | undefined> {
  const { ok, stdout } = await call(program, ['--version'], { cwd: '/' });
  return ok ? stdout.toString().match(/[ =]v?(\d+(\.\d+)+)/)?.[1] : undefined;
}

/** A home such as ~/.local holds private things too, so only a conda environment is shown whole. */
function findFolders(home: string): string[] {
  if (existsSync(join(home, 'conda-meta'))) return [home];
  const shared = listFolder(join(home, 'share')).filter((name) =>
    /postgres|mysql|maria/.test(name),
  );
  const parts = ['bin', 'sbin', 'lib', ...shared.map((name) => join('share', name))];
  const paths = parts.map((part) => join(home, part)).filter((path) => existsSync(path));
  return findKeg(home)?.folders ?? paths;
}

function releaseOf(server: Server, version: string): string {
  return server.releaseOf?.(version) ?? version.split('.').slice(0, 2).join('.');
}

function positionOf(server: Server, version: string): number {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return server.positionOf?.(version) ?? major + minor / 100;
}

function isOf(release: string, version: string): boolean {
  return `${version}.`.startsWith(`${release}.`);
}
