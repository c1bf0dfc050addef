import { posix } from 'node:path';
import { quote } from '../../text/shell.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import type { InstallWishes } from '../ecosystem.ts';
import { nearestPackage, readPackage } from './package-json.ts';

const LOCKFILES = ['pnpm-lock.yaml', 'yarn.lock', 'package-lock.json', 'npm-shrinkwrap.json'];
const PNPM_BY_LOCKFILE: Record<string, string> = { '5.3': '6', '5.4': '7', '6.0': '8', '6.1': '8' };

function managerOf(dependencies: Dependencies): string {
  const hint = pinnedManager(dependencies) ?? posix.basename(anchorOf(dependencies));
  return hint.match(/^(pnpm|yarn)/)?.[0] ?? 'npm';
}

/** Only npm can go by a date. */
export function isLocked(dependencies: Dependencies): boolean {
  return managerOf(dependencies) !== 'npm' || anchorOf(dependencies) !== '';
}

export function installCommand(dependencies: Dependencies, wishes: InstallWishes): string {
  const anchor = anchorOf(dependencies);
  const folder = anchor && posix.relative(dependencies.cwd, posix.dirname(anchor));
  const command = commandOf(managerOf(dependencies), anchor, wishes);
  return folder ? `cd ${quote(folder)} && ${command}` : command;
}

/** Puts into the layer the pnpm or yarn that this commit was made with. */
export function provideManager(manager: string, dependencies: Dependencies): string {
  const add = (release: string): string =>
    `npm install --global --prefix "$BAKEOFF_DEPS/node" ${quote(release)}`;
  const pinned = pinnedManager(dependencies)?.match(new RegExp(`^${manager}@([\\d.]+)`))?.[1];
  const lockfile = dependencies.files.get(findUp(dependencies, LOCKFILES) ?? '') ?? '';
  if (manager === 'yarn') return add(yarnRelease(pinned, lockfile));
  // The newest pnpm does not start on Node 20, and the one before reads the same lockfile.
  return `${add(pnpmRelease(pinned, lockfile))} && { pnpm root >/dev/null 2>&1 || ${add('pnpm@10')}; }`;
}

/** The file that marks where the install runs. Empty if there is none. */
function anchorOf(dependencies: Dependencies): string {
  return findUp(dependencies, [...LOCKFILES, 'pnpm-workspace.yaml']) ?? '';
}

function commandOf(manager: string, lockfile: string, wishes: InstallWishes): string {
  if (manager === 'pnpm') return 'pnpm install --no-frozen-lockfile --config.engine-strict=false';
  if (manager === 'yarn') return 'yarn install';
  // Old lockfiles often disagree with package.json, or with today's rules for peers.
  const lenient = 'npm install --legacy-peer-deps';
  // An old package's install script may download what is gone, or compile against an old Node.
  if (wishes.packagesBefore) return `${lenient} --ignore-scripts && { npm rebuild || true; }`;
  if (lockfile.endsWith('.json') && !wishes.loaded) return `npm ci || ${lenient}`;
  return 'npm install --force';
}

function pnpmRelease(pinned: string | undefined, lockfile: string): string {
  const format = lockfile.match(/^lockfileVersion: '?([\d.]+)/)?.[1] ?? '';
  // pnpm 7 and older need their last release to work on Node 20.
  return `pnpm@${pinned?.replace(/^([67])\..*/, '$1') ?? PNPM_BY_LOCKFILE[format] ?? '10'}`;
}

function yarnRelease(pinned: string | undefined, lockfile: string): string {
  const version = pinned ?? (lockfile.includes('__metadata:') ? '4' : '1');
  return version.startsWith('1') ? `yarn@${version}` : `@yarnpkg/cli-dist@${version}`;
}

function pinnedManager(dependencies: Dependencies): string | undefined {
  const root = readPackage(dependencies.files.get('package.json'));
  return nearestPackage(dependencies)?.packageManager ?? root?.packageManager;
}
