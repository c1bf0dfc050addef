import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { Ecosystem } from '../../adapters/ecosystems/ecosystem.ts';
import { TOOL_VERSIONS_FILE } from '../../adapters/ecosystems/index.ts';
import {
  compareVersions,
  isVersionOf,
  listInstalledVersions,
  seriesOf,
  type Versioned,
} from '../../adapters/toolchains/versions.ts';
import { engineOf } from '../bench/bench.ts';
import type { Project } from '../bench/project.ts';
import { toolVersion } from '../environment/tool-versions.ts';

type Toolchains = Record<string, string>;

/** Other versions of a toolchain than the project's usual one, for one commit. */
export interface ToolchainAdvice {
  /** What the commit asks for, if that is installed. */
  asked?: Toolchains;
  /** The installed version that is nearest to the one that the commit was made with. */
  ofItsDay?: Toolchains;
  /** Says that what it asks for is not installed. */
  warning?: string;
  /** Such as "Python 3.7": what it was made with, if that is not installed. */
  missing?: string;
  /** Says that it was made with a version that bakeoff cannot run tests with. */
  tooOld?: string;
}

export async function adviseToolchain(
  project: Project,
  ecosystem: Ecosystem | undefined,
  tree: Dependencies,
  date: Date,
): Promise<ToolchainAdvice> {
  const toolchain = ecosystem?.versioned;
  if (!toolchain || engineOf(project.bench)) return {};
  const onPath = await toolVersion(project.bench.records.memo, toolchain.program);
  const usual = project.settings.toolchain?.[toolchain.name] ?? onPath;
  const versions = [onPath, ...listInstalledVersions(toolchain).map(({ version }) => version)];
  const named = toolchain.namedIn(tree);
  const pin = findPin(toolchain, tree);
  const fits = await matcherOf(pin ?? named.range);
  const settingFor = (version: string | undefined): Toolchains | undefined =>
    version && seriesOf(toolchain, version) !== seriesOf(toolchain, usual)
      ? { [toolchain.name]: seriesOf(toolchain, version) }
      : undefined;

  const fitting = versions.filter(fits);
  const current = versions.find((version) => isVersionOf(usual, version)) ?? usual;
  const inCi = (tree.ciJobs ?? []).flatMap((job) => job.versions[toolchain.name] ?? []);
  const newestThen = newestOf(toolchain, [...named.tested, ...inCi], toolchain.seriesAt(date));
  const then = pin ?? usable(toolchain, newestThen);
  const isOlder = compareVersions(then, seriesOf(toolchain, current)) < 0;
  const isHere = versions.some((version) => isVersionOf(then, version));
  const asking = `The repository asks for ${toolchain.title} ${pin ?? named.range}, and PATH has ${onPath}.`;
  return {
    asked: fits(current) ? undefined : settingFor(fitting[0]),
    ofItsDay: isOlder ? settingFor(oldestFrom(then, versions, current)) : undefined,
    warning: fitting.length === 0 ? `${asking} If tests fail, install that version.` : undefined,
    missing: isOlder && !isHere ? `${toolchain.title} ${then}` : undefined,
    tooOld: !pin && then !== newestThen ? describeTooOld(toolchain, isHere) : undefined,
  };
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
  const own = /^(?:channel *= *"|v)?(\d+(?:\.\d+)*)/m;
  const shared = new RegExp(`^${toolchain.name}(?:js)?[ \\t="'[]+(\\d+(?:\\.\\d+)*)`, 'm');
  const pins = [...setupFiles].flatMap(([path, text]) => {
    if (toolchain.pinFiles.includes(path)) return text.match(own)?.[1] ?? [];
    return (TOOL_VERSIONS_FILE.test(path) && text.match(shared)?.[1]) || [];
  });
  return pins[0] && usable(toolchain, seriesOf(toolchain, pins[0]));
}

async function matcherOf(range: string | undefined): Promise<(version: string) => boolean> {
  const { satisfies, validRange } = (await import('semver')).default;
  return (version) => !range || !validRange(range) || satisfies(version, range);
}

/** The newest series that was tested, or else the newest that there was. */
function newestOf(toolchain: Versioned, tested: string[], newestThen: string): string {
  const series = tested.map((version) => seriesOf(toolchain, version)).sort(compareVersions);
  return series.at(-1) ?? newestThen;
}

function usable({ oldest }: Versioned, series: string): string {
  return compareVersions(series, oldest) < 0 ? oldest : series;
}

function oldestFrom(series: string, versions: string[], limit: string): string | undefined {
  const between = (version: string): boolean =>
    compareVersions(version, series) >= 0 && compareVersions(version, limit) < 0;
  return versions.filter(between).sort(compareVersions)[0];
}
