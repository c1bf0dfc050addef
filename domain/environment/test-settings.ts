import picomatch from 'picomatch';
import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import { type DetectedSettings, isImported } from '../../adapters/ecosystems/detected.ts';
import { ECOSYSTEMS, toolEnvironment } from '../../adapters/ecosystems/index.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { RUNNERS, runnerNamed } from '../../adapters/runners/index.ts';
import { isInLanguages } from '../../adapters/syntax/languages.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { shellWords } from '../../adapters/text/shell.ts';
import type { Variables } from '../../adapters/text/values.ts';
import type { Project } from '../bench/project.ts';
import { observeTests } from './observe.ts';
import type { ObservedRun } from './observed-runs.ts';

/** How a test file is run. */
export interface Detected {
  settings: DetectedSettings;
  /** The project's own run that they follow, and its others with that runner in that folder. */
  run?: ObservedRun;
  others: ObservedRun[];
  /** What its files alone suggest. */
  guess?: DetectedSettings;
}

/** They colour the output, measure coverage, or make a warning an error. */
const GATE_VARIABLE =
  /COLOU?R|COVER|CODECOV|^(NODE|PYTHON|GO|JAVA)_VERSION=|^RUST(DOC)?FLAGS=.*-D ?warnings|^GOFLAGS=/;

/** Flags with which a job runs one kind of test, and leaves the usual ones to another job. */
const SOME_TESTS = /(^| )(-m (?!not )|--(tag|project|selectProjects|testPathPatterns?)\b)/;

/** The settings of each test file of a tree that bakeoff can run. `tests` has their texts by path. */
export async function detectSettings(
  project: Project,
  treeId: string,
  tree: Dependencies,
  tests: Map<string, string>,
): Promise<Detected[]> {
  const files = [...tests].map(([path, text]) => ({ path, text, guess: detect(tree, path, text) }));
  const runner = project.settings.runner ?? files.find(({ guess }) => guess)?.guess?.runner;
  const runs = files.length > 0 ? await observeTests({ project, treeId, tree, runner }) : [];
  return files.flatMap((file) => {
    const [run, ...rest] = runsFor(file, runs);
    const { guess } = file;
    if (!run) return guess ? { settings: guess, guess, others: [] } : [];
    const others = rest.filter(({ runner, cwd }) => runner === run.runner && cwd === run.cwd);
    return { settings: settingsOf(run, guess), run, others, guess };
  });
}

interface TestFile {
  path: string;
  text: string;
  guess?: DetectedSettings;
}

/** The runs that could take in a file, the best to follow first. */
function runsFor(file: TestFile, runs: ObservedRun[]): ObservedRun[] {
  const merits = (run: ObservedRun): number[] =>
    [
      run.targets.length === 0 || run.targets.some((target) => isTarget(file.path, target)),
      !SOME_TESTS.test(run.args.join(' ')),
      run.runner === file.guess?.runner,
      run.args.some((word) => runnerNamed(run.runner)?.observed.wideningFlags?.test(word)),
      run.job !== undefined,
      run.cwd === (file.guess?.cwd ?? '.'),
    ].map(Number);
  const possible = runs.filter((run) => canRun(run, file));
  return possible.sort((left, right) => merits(right).join().localeCompare(merits(left).join()));
}

function canRun(run: ObservedRun, { path, text, guess }: TestFile): boolean {
  const runner = runnerNamed(run.runner);
  if (!runner || !isInLanguages(path, runner.ecosystem.languages)) return false;
  if (runner.observed.folder === 'build' && runner.name !== guess?.runner) return false;
  const imported = RUNNERS.find(
    (one) => one.ecosystem === runner.ecosystem && isImported(one, text),
  );
  return isInside(path, run.cwd) && (imported ?? runner) === runner;
}

function isTarget(path: string, target: string): boolean {
  return isInside(path, target) || picomatch.isMatch(path, target);
}

function settingsOf(run: ObservedRun, guess: DetectedSettings | undefined): DetectedSettings {
  const cwd = runnerNamed(run.runner)?.observed.folder === 'build' ? guess?.cwd : run.cwd;
  const env = ownVariables(run.env);
  return {
    runner: run.runner,
    cwd: cwd === '.' ? undefined : cwd,
    runner_args: shellWords(run.args) || undefined,
    build: (guess?.cwd ?? '.') === (cwd ?? '.') ? guess?.build : undefined,
    env: Object.keys(env).length > 0 ? env : undefined,
  };
}

/** Less those that say where tools keep and get things, which bakeoff and its user decide. */
export function ownVariables(env: Variables): Variables {
  const places = { workspace: '', deps: '', home: '', cwd: '', online: false };
  const ours = toolEnvironment(places).env;
  const isOwn = ([name, value]: [string, string]): boolean =>
    !(name in ours) &&
    !GATE_VARIABLE.test(`${name}=${value}`) &&
    !ECOSYSTEMS.some(({ registry }) => registry.variables.test(name));
  return Object.fromEntries(Object.entries(env).filter(isOwn));
}
