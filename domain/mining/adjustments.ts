import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { readInstall } from '../../adapters/ecosystems/install-setting.ts';
import type { Commit } from '../../adapters/git/log.ts';
import { canonical } from '../../cache/digest.ts';
import type { TestSettings } from '../../manifest/types.ts';
import type { Project } from '../bench/project.ts';
import { ecosystemOf } from './detect.ts';
import { adviseToolchain, type ToolchainAdvice } from './toolchain-advice.ts';

/** Settings that may rescue a commit, as the manifest spells them. */
export type Adjustment = {
  toolchain?: Record<string, string>;
  packages_before?: string;
  needed_only?: 'true';
  build?: string;
  env?: Record<string, string>;
};

/** A commit whose tests are to run. */
export interface Situation {
  project: Project;
  message: string;
  tree: Dependencies;
  guess?: DetectedSettings;
  /** The day after it, as YYYY-MM-DD. */
  day: string;
  toolchain: ToolchainAdvice;
  /** A build that its tests may need. */
  build?: string;
}

export interface Failure {
  reason: string;
  /** What the install printed, or the tests with the fix. */
  log: string;
}

const DAY_MS = 86_400_000;
/** Until then, a commit's packages are taken to be today's. */
const RECENT_MS = 14 * DAY_MS;
const NOT_FOUND =
  /ModuleNotFound|PackageNotFound|DistributionNotFound|Cannot find (module|package)|Failed to resolve/;
const USAGE_ERROR = /\busage:/i;
const ABOUT_TIME_ZONES = /time ?zone|\bDST\b|daylight|\bUTC\b/i;

export async function readSituation(
  project: Project,
  commit: Pick<Commit, 'id' | 'message'>,
  { tree, guess }: Pick<Situation, 'tree' | 'guess'>,
): Promise<Situation> {
  // Commit dates can run backwards, so this takes the newest among recent ancestors.
  const log = await project.mirror.run(['log', '-200', '--format=%ct', commit.id]);
  const date = new Date(Math.max(...log.toString().split('\n').map(Number)) * 1000 + DAY_MS);
  const toolchain = await adviseToolchain(project, ecosystemOf(guess), tree, date);
  const day = date.toISOString().slice(0, 10);
  return { project, message: commit.message, tree, guess, day, toolchain };
}

/** What to start from: a neighbour's adjustment, with the toolchain that the commit asks for. */
export function firstAdjustment({ toolchain }: Situation, carried: Adjustment = {}): Adjustment {
  return { ...carried, toolchain: toolchain.asked ?? carried.toolchain };
}

/** What to try after a failure, the likeliest first. Each builds on the one that failed. */
export function nextAdjustments(
  situation: Situation,
  failed: Adjustment,
  { reason, log }: Failure,
): Adjustment[] {
  const [plain, dated] = [firstAdjustment(situation), ofItsDay(situation, failed)];
  const zoned = outsideUtc(situation, failed);
  if (reason === 'green-at-baseline') return [zoned];
  // A newer package can make a test wait for ever. Nothing else is worth waiting for again.
  if (reason === 'timeout' || log.endsWith('timeout]')) return [dated];
  const fewer = neededOnly(situation, failed);
  const install = customInstallOf(situation.project);
  if (reason === 'install-failed' && install)
    return mayNeedOtherVersions(situation, install, log) ? [dated, plain] : [];
  if (reason === 'install-failed') return [fewer, ofItsDay(situation, fewer), plain];
  if (reason !== 'red-at-fix' && reason !== 'suite-failed') return [];
  if (log.endsWith('build-failed]'))
    return [
      withBuild(situation, failed),
      dated,
      { ...failed, build: failed.build ? undefined : '' },
    ];
  const [built, varied] = [withBuild(situation, failed), withVariables(situation, failed, log)];
  // Of the packages that are declared for other ends, the tests may load one.
  return NOT_FOUND.test(log)
    ? [varied, built, dated, fewer, plain]
    : [varied, dated, zoned, built, plain];
}

/** An install that only adds to the default is adjusted as the default is. */
function customInstallOf({ settings }: Project): string | undefined {
  return readInstall(settings.install).hasDefault ? undefined : settings.install;
}

/** Other settings can help the user's own install only if it is a valid call of the package manager. */
function mayNeedOtherVersions({ guess }: Situation, install: string, log: string): boolean {
  return ecosystemOf(guess)?.plainInstall.test(install) === true && !USAGE_ERROR.test(log);
}

function ofItsDay(
  { project, tree, guess, day, toolchain }: Situation,
  failed: Adjustment,
): Adjustment {
  const ecosystem = ecosystemOf(guess);
  const install = customInstallOf(project);
  const isDatable =
    ecosystem?.dating !== undefined &&
    (!install || ecosystem.dating.readBy.test(install)) &&
    ecosystem.defaultInstall(tree, {}) !== undefined &&
    (!ecosystem.dating.isLocked(tree) ||
      Boolean(failed.needed_only ?? project.settings.neededOnly)) &&
    Date.parse(day) < Date.now() - RECENT_MS;
  return {
    ...failed,
    toolchain: toolchain.asked ?? toolchain.ofItsDay,
    packages_before: isDatable && day !== project.settings.packagesBefore ? day : undefined,
  };
}

function neededOnly({ project, tree, guess }: Situation, failed: Adjustment): Adjustment {
  const ecosystem = ecosystemOf(guess);
  const [install, isSet] = [customInstallOf(project), project.settings.neededOnly];
  const canHelp = ecosystem?.loading && ecosystem.defaultInstall(tree, {}) && !isSet && !install;
  return canHelp ? { ...failed, needed_only: 'true' } : failed;
}

export function mayNeedBuild({ reason }: Failure): boolean {
  return reason === 'red-at-fix' || reason === 'suite-failed';
}

function withBuild({ project, build }: Situation, failed: Adjustment): Adjustment {
  return build && build !== project.settings.build ? { ...failed, build } : failed;
}

function withVariables({ guess }: Situation, failed: Adjustment, log: string): Adjustment {
  const env = ecosystemOf(guess)?.remedy(log);
  return env ? { ...failed, env: { ...guess?.env, ...failed.env, ...env } } : failed;
}

function outsideUtc({ message, guess }: Situation, failed: Adjustment): Adjustment {
  if (!ABOUT_TIME_ZONES.test(message)) return failed;
  return { ...failed, env: { ...guess?.env, ...failed.env, TZ: 'America/New_York' } };
}

/** Without the keys that are not set, so that it can be laid over other settings. */
export function settingsOf(adjustment: Adjustment): Adjustment {
  return Object.fromEntries(Object.entries(adjustment).filter(([, value]) => value !== undefined));
}

/** How a bug's settings differ from its project's. */
export function adjustmentOf(own: TestSettings, usual: TestSettings): Adjustment {
  const differs = (key: keyof TestSettings): boolean =>
    canonical(own[key]) !== canonical(usual[key]);
  return {
    toolchain: differs('toolchain') ? own.toolchain : undefined,
    packages_before: differs('packagesBefore') ? own.packagesBefore : undefined,
    needed_only: differs('neededOnly') && own.neededOnly ? 'true' : undefined,
    build: differs('build') ? (own.build ?? '') : undefined,
  };
}
