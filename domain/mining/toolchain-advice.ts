import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { Ecosystem } from '../../adapters/ecosystems/ecosystem.ts';
import { TOOL_VERSIONS_FILE } from '../../adapters/ecosystems/index.ts';
import { listCondaVersions } from '../../adapters/toolchains/conda.ts';
import {
  compareVersions,
  isVersionOf,
  listUsableVersions,
  seriesOf,
  type Versioned,
} from '../../adapters/toolchains/versions.ts';
import { type Bench, engineOf } from '../bench/bench.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { toolVersion } from '../environment/tool-versions.ts';

type Toolchains = Record<string, string>;

const YEAR_MS = 365 * 86_400_000;

/** Other versions of a toolchain than the project's usual one, for one commit. */
export interface ToolchainAdvice {
  /** What the commit asks for, if that is here or can be installed. */
  asked?: Toolchains;
  /** The version that is nearest to the one that the commit was made with. */
  ofItsDay?: Toolchains;
  /** Says that what it asks for is not here, and cannot be installed. */
  warning?: string;
  /** Such as "Python 3.7": what it was made with, if that is not here and cannot be installed. */
  missing?: string;
  /** Says that it was made with a version that bakeoff cannot run tests with. */
  tooOld?: string;
}

/** The versions to choose from. */
interface Versions {
  toolchain: Versioned;
  /** What the project uses unless a commit needs another. Undefined if there is none. */
  current?: string;
  /** Those on this machine, in order of preference. */
  here: string[];
  /** Those that could be installed, newest first. This asks conda-forge. */
  listOffered(): Promise<string[]>;
}

/** What a commit says of the version that it needs. */
interface Demands {
  /** Whether a version meets its pin, or else the range that its package declares. */
  fits(version: string): boolean;
  /** The series that its CI runs the tests with. */
  inCi: string[];
}

export async function adviseToolchain(
  project: Project,
  ecosystem: Ecosystem | undefined,
  tree: Dependencies,
  date: Date,
): Promise<ToolchainAdvice> {
  const toolchain = ecosystem?.versioned;
  if (!toolchain || engineOf(project.bench)) return {};
  const versions = await findVersions(project, toolchain);
  const named = toolchain.namedIn(tree);
  const pin = findPin(toolchain, tree);
  const range = pin ?? named.range;
  const inCi = (tree.ciVersions?.[toolchain.name] ?? []).map((one) => seriesOf(toolchain, one));
  const demands = { fits: await matcherOf(range), inCi };
  const newestThen = newestOf(toolchain, [...named.tested, ...inCi], toolchain.seriesAt(date));
  const then = pin ?? usable(toolchain, newestThen);

  const asked = await chooseAsked(versions, demands, then);
  const isOlder = compareVersions(then, seriesOf(toolchain, versions.current ?? then)) < 0;
  const old = isOlder ? await chooseOfItsDay(versions, demands, then, date) : undefined;
  const canHave = [...versions.here, old ?? ''].some((version) => isVersionOf(then, version));
  return {
    asked: settingFor(versions, demands, asked),
    ofItsDay: settingFor(versions, demands, old),
    warning: !asked && range ? describeUnmet(versions, range) : undefined,
    missing: isOlder && !canHave ? `${toolchain.title} ${then}` : undefined,
    tooOld: !pin && then !== newestThen ? describeTooOld(toolchain, canHave) : undefined,
  };
}

const offeredIn = memoize((_: Bench) => new Map<string, Promise<string[]>>());

async function findVersions({ bench, settings }: Project, toolchain: Versioned): Promise<Versions> {
  const { name, program, condaName, oldest } = toolchain;
  const onPath = await toolVersion(bench.records.memo, program);
  const others = listUsableVersions(toolchain, bench.cache).map(({ version }) => version);
  const here = [onPath, ...others].filter((version) => version !== 'missing');
  const usual = settings.toolchain?.[name] ?? (onPath === 'missing' ? undefined : onPath);
  const search = async (): Promise<string[]> => {
    const offered = await listCondaVersions(bench.cache, condaName);
    return offered
      .filter((one) => compareVersions(one, oldest) >= 0)
      .sort(compareVersions)
      .reverse();
  };
  return {
    toolchain,
    current: usual && (here.find((version) => isVersionOf(usual, version)) ?? usual),
    here,
    listOffered: () => getOrAdd(offeredIn(bench), name, search),
  };
}

/**
 * A version that fits, and if possible one that CI tests. An older one than the current is not
 * installed only because CI names it, since newer toolchains mostly run older code.
 */
async function chooseAsked(
  { toolchain, current, here, listOffered }: Versions,
  { fits, inCi }: Demands,
  then: string,
): Promise<string | undefined> {
  const isTested = (version: string): boolean =>
    usable(toolchain, version) === version && inCi.some((series) => isVersionOf(series, version));
  const isAhead = (series: string): boolean => compareVersions(series, current ?? '') > 0;
  const fitting = [current ?? [], here].flat().filter(fits);
  const tested = fitting.find(isTested);
  if (tested) return tested;
  const needsNewer = inCi.length > 0 && inCi.every(isAhead);
  if (fitting.length > 0 && !needsNewer) return fitting[0];
  const offered = (await listOffered()).filter(fits);
  return offered.find(isTested) ?? fitting[0] ?? nearestTo(toolchain, then, offered);
}

/** One that is here serves if it came out within a year of the commit. */
async function chooseOfItsDay(
  { toolchain, current = '', here, listOffered }: Versions,
  { fits }: Demands,
  then: string,
  date: Date,
): Promise<string | undefined> {
  const isBetween = (version: string): boolean =>
    compareVersions(version, then) >= 0 && compareVersions(version, current) <= 0 && fits(version);
  const nearest = nearestTo(toolchain, then, here.filter(isBetween));
  if (nearest && (isVersionOf(then, nearest) || isNear(toolchain, nearest, date))) return nearest;
  return nearestTo(toolchain, then, [...here, ...(await listOffered())].filter(isBetween));
}

function isNear(toolchain: Versioned, version: string, date: Date): boolean {
  const yearLater = toolchain.seriesAt(new Date(date.getTime() + YEAR_MS));
  return compareVersions(seriesOf(toolchain, version), yearLater) <= 0;
}

/** The first version of that series or of the next that there is, or else of the last before it. */
function nearestTo(toolchain: Versioned, wanted: string, versions: string[]): string | undefined {
  const all = versions.map((version) => seriesOf(toolchain, version)).sort(compareVersions);
  const series = all.find((one) => compareVersions(one, wanted) >= 0) ?? all.at(-1);
  return versions.find((version) => seriesOf(toolchain, version) === series);
}

/** It names the series, unless that would be taken for a release of it that does not fit. */
function settingFor(
  { toolchain, current, here }: Versions,
  { fits }: Demands,
  version: string | undefined,
): Toolchains | undefined {
  if (!version || version === current) return undefined;
  const series = seriesOf(toolchain, version);
  const taken = [...here, current ?? ''].find((one) => isVersionOf(series, one));
  if (taken && !fits(taken)) return { [toolchain.name]: version };
  return isVersionOf(series, current ?? '') ? undefined : { [toolchain.name]: series };
}

function describeUnmet({ toolchain, current = 'none' }: Versions, range: string): string {
  const asking = `The repository asks for ${toolchain.title} ${range}, and this machine has ${current}.`;
  return `${asking} If tests fail, install that version, or micromamba so that bakeoff can.`;
}

function describeTooOld({ title, oldest }: Versioned, isInstalled: boolean): string {
  const fact = `These commits predate ${title} ${oldest}, the oldest that bakeoff can use.`;
  const rescue = isInstalled ? '' : ' Installing it may rescue some.';
  return `${fact}${rescue} --since leaves them out.`;
}

/** The series that a version manager's file names. */
function findPin(
  toolchain: Versioned,
  { setupFiles = new Map() }: Dependencies,
): string | undefined {
  const own = /^(?:channel *= *"|v|[a-z]+-(?=\d+\.))?(\d+(?:\.\d+)*)/m;
  const shared = new RegExp(
    `^${toolchain.name}(?:js|lang)?[ \\t="'[]+(?:[a-z]+-)?(\\d+(?:\\.\\d+)*)`,
    'm',
  );
  const pins = [...setupFiles].flatMap(([path, text]) => {
    if (toolchain.pinFiles.includes(path)) return text.match(own)?.[1] ?? [];
    return (TOOL_VERSIONS_FILE.test(path) && text.match(shared)?.[1]) || [];
  });
  return pins[0] && usable(toolchain, seriesOf(toolchain, pins[0]));
}

async function matcherOf(range: string | undefined): Promise<(version: string) => boolean> {
  const { coerce, satisfies, validRange } = (await import('semver')).default;
  return (version) => !range || !validRange(range) || satisfies(coerce(version) ?? version, range);
}

/** The newest series that was tested, or else the newest that there was. */
function newestOf(toolchain: Versioned, tested: string[], newestThen: string): string {
  const series = tested.map((version) => seriesOf(toolchain, version)).sort(compareVersions);
  return series.at(-1) ?? newestThen;
}

function usable({ oldest }: Versioned, series: string): string {
  return compareVersions(series, oldest) < 0 ? oldest : series;
}
