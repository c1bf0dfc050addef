import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { DetectedService, DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import type { Ecosystem } from '../../adapters/ecosystems/ecosystem.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { isCodeFile, isInLanguages } from '../../adapters/syntax/languages.ts';
import { fileStem } from '../../adapters/syntax/syntax.ts';
import { canonical } from '../../cache/digest.ts';
import { groupBy } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { readDependencies } from '../environment/install-plan.ts';
import type { ObservedRun } from '../environment/observed-runs.ts';
import { type Detected, detectSettings } from '../environment/test-settings.ts';
import { mayHoldTests } from '../judge/files/inline-tests.ts';
import { subjectOfTest, testMatcher } from '../judge/files/names.ts';
import { commandFor } from './build-command.ts';
import { readLocalFiles, servicesOfRun } from './find-services.ts';
import { serviceVariables } from './service-address.ts';
import type { Surroundings } from './service-settings.ts';

const SAMPLE = 200;

/** How a commit's tests are run. */
export interface Setup {
  /** Its `cwd` is that of the tests. */
  tree: Dependencies;
  guess?: DetectedSettings;
  /** What its files suggest, with nothing observed. */
  fromFiles?: DetectedSettings;
  /** Whose command was observed: a job of CI, or a script. */
  observedIn?: string;
  /** The commands that the project runs before its tests, ready to run in `cwd`. */
  steps: string[];
  /** How many of the test files have a runner, and how many are in a language that has none. */
  known: number;
  unknown: number;
  /** How many of the latter are named like tests. */
  unknownByName: number;
}

export interface Head extends Setup {
  id: string;
}

export const OWN_SCRIPT = "the project's test script";

export function ecosystemOf(guess: DetectedSettings | undefined): Ecosystem | undefined {
  return runnerNamed(guess?.runner)?.ecosystem;
}

/** Looks at the source's newest commit. */
export async function inspectHead(project: Project): Promise<Head> {
  const [id = ''] = await project.mirror.resolve([SOURCE_HEAD]);
  const tests = (await project.mirror.list(id))
    .map(({ path }) => path)
    .filter((path) => testMatcher(project.settings)(path) || mayHoldTests(project, path));
  const sample = tests.filter((_, index) => index % Math.ceil(tests.length / SAMPLE) === 0);
  return { id, ...(await readSetup(project, id, await project.mirror.texts(id, sample))) };
}

/** How most of `tests` are run. It has their texts by path. */
export async function readSetup(
  project: Project,
  commit: string,
  tests: Map<string, string>,
): Promise<Setup> {
  const whole = await readDependencies(project.mirror, commit, '.');
  const all = await detectSettings(project, commit, whole, tests);
  const detected = commonest(all);
  const languages = all.flatMap(({ settings }) => ecosystemOf(settings)?.languages ?? []);
  const unknown = [...tests.keys()].filter(
    (path) => isCodeFile(path) && !isInLanguages(path, languages),
  );
  const counts = {
    known: all.length,
    unknown: unknown.length,
    unknownByName: unknown.filter((path) => subjectOfTest(path) !== fileStem(path)).length,
  };
  const tree = { ...whole, cwd: detected?.settings.cwd ?? '.' };
  if (!detected?.run) return { ...counts, tree, guess: detected?.settings, steps: [] };

  const { run, others, settings } = detected;
  const {
    env,
    services,
    steps = [],
  } = await surroundingsOf([run, ...others], project, commit, tree);
  const install = ecosystemOf(settings)?.installFromCalls(run.calls, tree);
  return {
    ...counts,
    tree: { ...tree, ciVersions: run.job?.versions },
    guess: { ...settings, install, env, services: withOthers(services, detected.guess?.services) },
    fromFiles: detected.guess,
    observedIn: run.job?.name ?? OWN_SCRIPT,
    steps: [
      ...new Set([...steps, ...run.steps].map((step) => commandFor(step, tree.cwd, run.env))),
    ],
  };
}

/**
 * Whether the project's own tests are those that no runner takes. A runner that it was seen to call
 * gives way only to files that are named like tests, since the others may be fixtures.
 */
export function needsOwnCommand({
  guess,
  observedIn,
  known,
  unknown,
  unknownByName,
}: Setup): boolean {
  return !guess || (observedIn ? unknownByName : unknown) > known;
}

/** For a project most of whose tests bakeoff cannot run. */
export function warnOfUnknownTests({ known, unknown }: Setup): string | undefined {
  if (known === 0 || unknown <= known) return undefined;
  return `bakeoff has no runner for ${unknown} of ${known + unknown} test files that it looked at, so fixes that they cover will not arm.`;
}

/** What the project was seen to run comes before any guess. */
function commonest(all: Detected[]): Detected | undefined {
  const observed = all.filter(({ run }) => run);
  const groups = groupBy(observed.length > 0 ? observed : all, ({ settings }) =>
    canonical(settings),
  );
  return [...groups.values()].sort((left, right) => right.length - left.length)[0]?.[0];
}

/** A job need not start a server that its machine has, though the project's files name it. */
function withOthers(
  started?: DetectedService[],
  named: DetectedService[] = [],
): DetectedService[] | undefined {
  const nameOf = (one: DetectedService): string => (typeof one === 'string' ? one : one.name);
  const others = named.filter((one) => !started?.map(nameOf).includes(nameOf(one)));
  return others.length > 0 ? [...(started ?? []), ...others] : started;
}

/** The suite is all of a runner's tests, so it needs the services of a job that runs only some. */
async function surroundingsOf(
  runs: ObservedRun[],
  { mirror }: Project,
  commit: string,
  tree: Dependencies,
): Promise<Surroundings> {
  const files = await readLocalFiles(mirror, commit, tree);
  const all = await Promise.all(runs.map((run) => servicesOfRun(run, files)));
  const [own = {}] = all;
  const served = all.find(({ services }) => services);
  if (!served || served === own) return own;
  // Its other variables may turn on tests that need more than a service.
  const env = { ...own.env, ...serviceVariables(served.env ?? {}) };
  return { ...served, env: Object.keys(env).length > 0 ? env : undefined };
}
