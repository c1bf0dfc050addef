import { posix } from 'node:path';
import { JOB_FILE, readTestJobs } from '../../adapters/ci/index.ts';
import type { TestJob } from '../../adapters/ci/job.ts';
import { scriptOf } from '../../adapters/ecosystems/calls.ts';
import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import { digestOf } from '../../cache/digest.ts';
import { engineOf } from '../bench/bench.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { followScripts } from './follow-scripts.ts';
import { type ObservedRun, runsOf } from './observed-runs.ts';
import { StandIns } from './stand-ins.ts';
import { withWorkspace } from './workspaces.ts';

/** The files that say what a script does. */
const SCRIPT_FILE =
  /(^|\/)((GNUm|[MmRr])akefile|package\.json|(tox|hatch|pyproject)\.(ini|toml)|noxfile\.py)$|\.(sh|bash|mk|rake)$|^(scripts?|bin|ci)\/[^.]+$/;
const LARGEST_SCRIPT = 100_000;
const MOST_JOBS = 8;

interface Observing {
  project: Project;
  treeId: string;
  tree: Dependencies;
  /** Chooses the image, where one is needed. */
  runner?: string;
}

const observing = memoize((_: Project) => new Map<string, Promise<ObservedRun[]>>());

/**
 * Runs the test jobs and test scripts of a tree with stand-ins for all programs, and gives the runs
 * of tests that they would make, CI's first.
 */
export async function observeTests(subject: Observing): Promise<ObservedRun[]> {
  const { project, treeId, runner } = subject;
  if (engineOf(project.bench) && !runner) return [];
  const entries = (await project.mirror.list(treeId)).filter(
    ({ path, size }) => (SCRIPT_FILE.test(path) || JOB_FILE.test(path)) && size < LARGEST_SCRIPT,
  );
  const question = `observe ${project.id} ${digestOf(entries.map(({ path, id }) => [path, id]))}`;
  const { memo } = project.bench.records;
  return getOrAdd(observing(project), question, async () => {
    const known = memo.get<ObservedRun[]>(question);
    if (known) return known;
    const files = await project.mirror.texts(
      treeId,
      entries.map(({ path }) => path),
    );
    const { runs, wasCutShort } = await observe(subject, files);
    return wasCutShort ? runs : memo.set(question, runs);
  });
}

async function observe(
  { project, treeId, tree, runner }: Observing,
  files: Map<string, string>,
): Promise<{ runs: ObservedRun[]; wasCutShort?: boolean }> {
  const sources = [...(await readTestJobs(files)).slice(0, MOST_JOBS), ownScripts(tree)];
  if (sources.every(({ steps }) => steps.length === 0)) return { runs: [] };
  const settings = { ...project.settings, runner, toolchain: undefined, services: undefined };
  const contents = { layers: [], withoutOverlay: true };
  return withWorkspace({ project, settings }, contents, { notice() {} }, async (workspace) => {
    await project.mirror.checkOut(treeId, workspace.host.workspace);
    const standIns = new StandIns(workspace);
    for (const text of files.values()) standIns.provideFor(text);
    await placeStandIns(standIns, tree);
    const runs = await observeAll(standIns, tree, sources);
    return { runs, wasCutShort: standIns.hasTimedOut };
  });
}

type Source = Pick<TestJob, 'steps'> | TestJob;

function ownScripts(tree: Dependencies): Source {
  const byMake = tree.paths.some((path) => /^(GNUm|[Mm])akefile$/.test(path));
  const make = byMake ? [scriptOf({ argv: ['make', 'test'], cwd: '.', env: {} })] : [];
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
