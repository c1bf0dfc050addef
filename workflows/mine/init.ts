import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { DetectedSettings } from '../../adapters/ecosystems/ecosystem.ts';
import { askCheckout, findRemoteUrl, isUrl } from '../../adapters/git/mirror.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { writeOnce } from '../../cache/files.ts';
import { type Bench, IGNORE_RULES } from '../../domain/bench/bench.ts';
import { type Project, projectFrom, readManifest } from '../../domain/bench/project.ts';
import { rememberCheckout } from '../../domain/bench/source.ts';
import { fetchImages } from '../../domain/environment/image.ts';
import { updateMirror } from '../../domain/environment/mirror.ts';
import type { Adjustment, Failure, Situation } from '../../domain/mining/adjustments.ts';
import { readSituation, withBuild } from '../../domain/mining/adjustments.ts';
import { inspectHead } from '../../domain/mining/detect.ts';
import { type FoundImage, findOwnImage } from '../../domain/mining/find-image.ts';
import { Neighbours } from '../../domain/mining/neighbours.ts';
import {
  candidatesOnPath,
  candidatesText,
  DOCKERFILE,
  manifestText,
} from '../../domain/mining/starter-files.ts';
import type { CheckedSuite } from '../../domain/mining/suite-check.ts';
import {
  bugForCommit,
  notRun,
  type SuiteCheck,
  timeoutFor,
} from '../../domain/mining/suite-check.ts';
import { InputError } from '../../manifest/input-error.ts';
import { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { checkSuite } from '../../rules/check-suite.ts';
import { contextOf } from '../run/outside-rule.ts';
import type { RunOptions } from '../run/run.ts';
import { bugStatusOf } from '../status/bug.ts';
import { searchSettings } from './search.ts';

const NO_RUNNER = 'No test framework was recognised. Set project.runner in the manifest.';
const LONGEST_ID = 64;

export interface InitChoices {
  project?: string;
  /** In place of the repository's own, or a stock one. */
  image?: string;
}

interface Tested extends SuiteCheck {
  settings?: DetectedSettings & Adjustment & { timeout?: string };
}

export interface InitResult extends Tested {
  project: string;
  written: string[];
  agents: string[];
}

/**
 * Adds a repository to the bench, and proves the guess of how its tests run. It overwrites nothing.
 */
export async function init(
  bench: Bench,
  source: string,
  { project: name, image }: InitChoices,
  options: RunOptions,
): Promise<InitResult> {
  const id = name ?? idOf(source);
  const path = join(bench.root, 'projects', id, 'manifest.yaml');
  if (existsSync(path)) {
    throw new InputError(
      `projects/${id}/manifest.yaml exists already. Edit it, or choose another --project.`,
    );
  }
  const repo = await chooseAddress(bench, dirname(path), source);
  const load = async (guess?: DetectedSettings, found?: FoundImage): Promise<Project> => {
    const manifest = await readManifest(manifestText(id, repo, guess, found), 'manifest.yaml');
    return Object.assign(projectFrom(bench, manifest, path), { dockerfileText: found?.dockerfile });
  };

  const ignoreFile = writeNewFiles({ [join(bench.artifacts, '.gitignore')]: IGNORE_RULES });
  const bare = await load();
  await updateMirror(bare, options.signal);
  const head = await inspectHead(bare);
  const found = image ? { image } : await findOwnImage(bare.mirror, head.id);
  const tree = { ...head.tree, cwd: head.guess?.cwd ?? '.' };
  const situation = await readSituation(bare, { id: head.id, message: '' }, { ...head, tree });
  const tested = await bestSettings(situation, async (guess) =>
    runTestsOnce(await load(guess, found), head.id, options),
  );
  options.signal.throwIfAborted();
  const warnings = [...tested.warnings, situation.toolchain.warning ?? [], found.note ?? []].flat();
  const candidates = candidatesOnPath();
  const written = writeNewFiles({
    [path]: manifestText(id, repo, tested.settings, found),
    ...(found.dockerfile && { [join(dirname(path), DOCKERFILE)]: found.dockerfile }),
    [join(bench.root, 'candidates.yaml')]: candidatesText(candidates),
  });
  return {
    project: id,
    written: [...written, ...ignoreFile],
    agents: candidates.map(({ agent }) => agent),
    ...tested,
    warnings,
  };
}

/** The guess, adjusted until the tests run, and with a build step if more of them pass that way. */
async function bestSettings(
  situation: Situation,
  test: (settings: DetectedSettings) => Promise<CheckedSuite>,
): Promise<Tested> {
  const { guess } = situation;
  if (!guess) return notRun(NO_RUNNER);
  const trial = async (adjustment: Adjustment): Promise<{ result: Tested; failure?: Failure }> => {
    const settings = { ...guess, ...adjustment };
    const { failure, ...check } = await test(settings);
    return { result: { settings, ...check }, failure };
  };
  const tries = await searchSettings(situation, new Neighbours(), trial);
  const results = tries.flatMap(({ result }) => result ?? []);
  const last = tries.at(-1);
  if (last?.result?.failed && !last.failure) {
    const built = withBuild(situation, last.adjustment);
    if (built.build !== last.adjustment.build) results.push((await trial(built)).result);
  }
  return withTimeout(results.reduce((best, one) => (one.passed > best.passed ? one : best)));
}

function withTimeout(tested: Tested): Tested {
  const { settings, seconds, warnings } = tested;
  const timeout = timeoutFor(seconds);
  if (!settings || !timeout) return tested;
  const took = `The tests took ${Math.round(seconds / 60)} min, so timeout is set to ${timeout}.`;
  const warning = `${took} They run once to arm each bug, and once to score each fix.`;
  return { ...tested, settings: { ...settings, timeout }, warnings: [...warnings, warning] };
}

function idOf(source: string): string {
  const name = basename(isUrl(source) ? source : resolve(source)).replace(/\.git$/, '');
  const plain = name.replace(/[^\w.-]+/g, '-').replace(/^[\W_]+/, '');
  return plain.slice(0, LONGEST_ID) || 'project';
}

/** The repository as a manifest in `folder` names it: if possible, so that colleagues find it too. */
async function chooseAddress(bench: Bench, folder: string, source: string): Promise<string> {
  if (isUrl(source)) return source;
  if (!existsSync(source))
    throw new InputError(`${source} does not exist. Give a git URL or a checkout's path.`);
  const top = await askCheckout(source, ['rev-parse', '--show-toplevel']);
  const holdsBench = top !== undefined && isInside(bench.root, top);
  const url = holdsBench ? undefined : await findRemoteUrl(source);
  if (!url) return relative(folder, resolve(source));
  rememberCheckout(bench, url, resolve(source));
  return url;
}

/** Returns the paths that did not exist before. */
function writeNewFiles(files: Record<string, string>): string[] {
  const written: string[] = [];
  for (const [path, text] of Object.entries(files)) if (writeOnce(path, text)) written.push(path);
  return written;
}

/** Runs a commit's tests through the graph, so that mining finds its dependencies installed. */
async function runTestsOnce(
  project: Project,
  commit: string,
  options: RunOptions,
): Promise<CheckedSuite> {
  const bug = bugForCommit(project, commit);
  await fetchImages([bug], contextOf(options));
  const build = new Build({ ...options, records: project.bench.records });
  const outcome = await build.resolve(checkSuite(bug));
  if (outcome.status === 'failed') return notRun(outcome.error.message);
  const { reason, detail } = bugStatusOf(bug, (task) => build.peek(task));
  const failure = reason ? { reason, log: detail } : undefined;
  return outputOf(outcome) ?? { ...notRun(detail || 'The tests were not run.'), failure };
}
