import { posix } from 'node:path';
import { JOB_FILE, readTestJobs } from '../../adapters/ci/index.ts';
import type { Script, TestJob } from '../../adapters/ci/job.ts';
import { type Call, scriptOf } from '../../adapters/ecosystems/calls.ts';
import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import type { TestCall } from '../../adapters/runners/observed.ts';
import { digestOf } from '../../cache/digest.ts';
import { engineOf } from '../bench/bench.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { type Followed, flatten, followScripts, isInstall } from './follow-scripts.ts';
import { StandIns } from './stand-ins.ts';
import { withWorkspace } from './workspaces.ts';

/** A run of tests by the project's own CI or scripts, and what led up to it. */
export interface ObservedRun extends TestCall {
  /** Undefined if it was a script outside CI. */
  job?: Omit<TestJob, 'steps'>;
  /** Every call before it, and those that started it. */
  calls: Call[];
  /** What ran before it and installs nothing: builds, migrations, and gates such as lint. */
  steps: Script[];
}

/** The files that say what a script does. */
const SCRIPT_FILE =
  /(^|\/)((GNUm|[Mm])akefile|package\.json|(tox|hatch|pyproject)\.(ini|toml)|noxfile\.py)$|\.(sh|bash|mk)$|^(scripts?|bin|ci)\/[^.]+$/;
const LARGEST_SCRIPT = 100_000;
const MOST_JOBS = 8;

const observing = memoize((_: Project) => new Map<string, Promise<ObservedRun[]>>());

/**
 * Runs the test jobs and test scripts of a tree with stand-ins for all programs, and gives the runs
 * of tests that they would make, CI's first. `runner` chooses the image, where one is needed.
 */
export async function observeTests(
  project: Project,
  treeId: string,
  tree: Dependencies,
  runner: string | undefined,
): Promise<ObservedRun[]> {
  if (engineOf(project.bench) && !runner) return [];
  const entries = (await project.mirror.list(treeId)).filter(
    ({ path, size }) => (SCRIPT_FILE.test(path) || JOB_FILE.test(path)) && size < LARGEST_SCRIPT,
  );
  const question = `observe ${project.id} ${digestOf(entries.map(({ path, id }) => [path, id]))}`;
  const observe = async (): Promise<ObservedRun[]> => {
    const files = await project.mirror.texts(
      treeId,
      entries.map(({ path }) => path),
    );
    const sources = [...(await readTestJobs(files)).slice(0, MOST_JOBS), ownScripts(tree)];
    if (sources.every(({ steps }) => steps.length === 0)) return [];
    const settings = { ...project.settings, runner, toolchain: undefined, services: undefined };
    return withWorkspace(
      { project, settings },
      { layers: [], withoutOverlay: true },
      { notice() {} },
      async (workspace) => {
        await project.mirror.checkOut(treeId, workspace.host.workspace);
        const standIns = new StandIns(workspace);
        for (const text of files.values()) standIns.provideFor(text);
        await placeStandIns(standIns, tree);
        return observeAll(standIns, tree, sources);
      },
    );
  };
  return getOrAdd(observing(project), question, () =>
    project.bench.records.memo.getOrCompute(question, observe),
  );
}

type Source = Pick<TestJob, 'steps'> | TestJob;

function ownScripts(tree: Dependencies): Source {
  const byMake = tree.paths.some((path) => /^(GNUm|[Mm])akefile$/.test(path));
  const make = byMake
    ? [scriptOf({ argv: ['make', '--ignore-errors', 'test'], cwd: '.', env: {} })]
    : [];
  return { steps: [...ECOSYSTEMS.flatMap((one) => one.testScripts(tree)), ...make] };
}

function placeStandIns(standIns: StandIns, { paths }: Dependencies): Promise<void> {
  const programs = paths.filter((path) => ECOSYSTEMS.some(({ launcher }) => launcher.test(path)));
  const folders = ECOSYSTEMS.flatMap(({ marker, programFolders }) => {
    const homes = paths.filter((path) => marker.test(posix.basename(path)));
    return homes.flatMap((path) => programFolders.map((folder) => posix.join(path, '..', folder)));
  });
  return standIns.setUp(programs, [...new Set(folders)]);
}

async function observeAll(
  standIns: StandIns,
  tree: Dependencies,
  sources: Source[],
): Promise<ObservedRun[]> {
  const runs: ObservedRun[] = [];
  for (const { steps, ...job } of sources) {
    const followed = await followScripts(standIns, tree, steps);
    const done = steps.map((script, index) => ({ script, calls: followed[index] ?? [] }));
    if ('name' in job) runs.push(...runsOf(done).map((run) => ({ ...run, job })));
    // Each script outside CI is a way of its own to run tests.
    else runs.push(...done.flatMap((one) => runsOf([one])));
  }
  return runs;
}

interface Step {
  script: Script;
  calls: Followed[];
}

function runsOf(steps: Step[]): ObservedRun[] {
  const all = flatten(steps.flatMap(({ calls }) => calls));
  return all.flatMap((call, index) => {
    if (!call.test) return [];
    const own = steps.findIndex(({ calls }) => flatten(calls).includes(call));
    const earlier = steps.slice(0, own).flatMap(stepsOf);
    const inOwn = callsBefore(steps[own]?.calls ?? [], call)
      .filter(isPlain)
      .map(scriptOf);
    const calls = all.slice(0, index + 1).map(({ argv, cwd, env }) => ({ argv, cwd, env }));
    return { ...call.test, calls, steps: [...earlier, ...inOwn] };
  });
}

/** A whole step keeps its pipes and redirections, so it is taken apart only if it must be. */
function stepsOf({ script, calls }: Step): Script[] {
  const isWhole = calls.every((call) => isPlain(call) && call.argv[0] !== 'sudo');
  return isWhole ? [script] : calls.filter(isPlain).map(scriptOf);
}

function callsBefore(calls: Followed[], last: Followed): Followed[] {
  const index = calls.findIndex((call) => flatten([call]).includes(last));
  const holder = calls[index];
  return holder ? [...calls.slice(0, index), ...callsBefore(holder.inner, last)] : [];
}

function isPlain(call: Followed): boolean {
  return flatten([call]).every((one) => !one.test && !isInstall(one));
}
