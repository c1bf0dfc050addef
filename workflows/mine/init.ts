import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { askCheckout, findRemoteUrl, isUrl, SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { writeOnce } from '../../cache/files.ts';
import { type Bench, IGNORE_RULES } from '../../domain/bench/bench.ts';
import {
  loadProject,
  type Project,
  projectFrom,
  readManifest,
} from '../../domain/bench/project.ts';
import { rememberCheckout } from '../../domain/bench/source.ts';
import { updateMirror } from '../../domain/environment/mirror.ts';
import { testMatcher } from '../../domain/judge/files/names.ts';
import { readSituation } from '../../domain/mining/adjustments.ts';
import {
  type Head,
  inspectHead,
  needsOwnCommand,
  warnOfUnknownTests,
} from '../../domain/mining/detect.ts';
import { type FoundImage, findOwnImage } from '../../domain/mining/find-image.ts';
import { notesFor } from '../../domain/mining/notes.ts';
import { findOwnCommand, type OwnCommand } from '../../domain/mining/own-command.ts';
import {
  describeOwnCommand,
  NO_RUNNER,
  warnOfOwnCommand,
} from '../../domain/mining/own-command-advice.ts';
import { candidatesOnPath, candidatesText } from '../../domain/mining/starter-candidates.ts';
import {
  DOCKERFILE,
  manifestText,
  type StarterSettings,
} from '../../domain/mining/starter-files.ts';
import { notRun } from '../../domain/mining/suite-check.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { RunOptions } from '../run/run.ts';
import { runTestsOnce, SettingsTrials, type Tested } from './try-settings.ts';

const LONGEST_ID = 64;

export interface InitChoices {
  project?: string;
  /** In place of the repository's own, or a stock one. */
  image?: string;
}

export interface InitResult extends Omit<Tested, 'failure'> {
  /** Whose test command was followed. */
  observed_in?: string;
  project: string;
  written: string[];
  agents: string[];
}

/**
 * Adds a repository to the bench, and proves that its tests run. For one that is there already, it
 * checks the manifest. It overwrites nothing.
 */
export async function init(
  bench: Bench,
  source: string,
  { project: name, image }: InitChoices,
  options: RunOptions,
): Promise<InitResult> {
  const id = name ?? idOf(source);
  const path = join(bench.root, 'projects', id, 'manifest.yaml');
  const repo = await chooseAddress(bench, dirname(path), source);
  if (!existsSync(path)) return addProject(bench, { id, repo, path, image }, options);
  if (!name && (await loadProject(bench, path)).repo !== repo)
    throw new InputError(
      `projects/${id}/manifest.yaml exists already, with another repo. To check it, add --project ${id}. To add this one, choose another --project.`,
    );
  return checkManifest(bench, path, options);
}

async function addProject(
  bench: Bench,
  { id, repo, path, image }: { id: string; repo: string; path: string; image?: string },
  options: RunOptions,
): Promise<InitResult> {
  const load = async (guess?: DetectedSettings, found?: FoundImage): Promise<Project> => {
    const manifest = await readManifest(manifestText(id, repo, guess, found), 'manifest.yaml');
    return Object.assign(projectFrom(bench, manifest, path), { dockerfileText: found?.dockerfile });
  };

  const ignoreFile = writeNewFiles({ [join(bench.artifacts, '.gitignore')]: IGNORE_RULES });
  const bare = await load();
  await updateMirror(bare, options.signal);
  const head = await inspectHead(bare);
  const found = image ? { image } : await findOwnImage(bare.mirror, head.id);
  const own = needsOwnCommand(head)
    ? await findOwnCommand(bare.mirror, head.id, head.tree)
    : undefined;
  const { starter, ...tested } = own
    ? startWithCommand(own, head, bare)
    : await startWithRunner(head, bare, (guess) => load(guess, found), options);
  options.signal.throwIfAborted();
  const warnings = [...tested.warnings, ...(found.note ? [found.note] : [])];
  const candidates = candidatesOnPath();
  const written = writeNewFiles({
    [path]: manifestText(id, repo, starter, found),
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

/** What goes into a new manifest, and what is known of how well that works. */
type Start = Omit<InitResult, 'project' | 'written' | 'agents'> & { starter?: StarterSettings };

/** It is not run: only the user knows how to install what it needs, and to get a report from it. */
function startWithCommand(own: OwnCommand, { tree }: Head, { settings }: Project): Start {
  const starter = { cwd: own.cwd === '.' ? undefined : own.cwd, test_cmd: own.text };
  return { ...notRun(describeOwnCommand(own, tree.paths.some(testMatcher(settings)))), starter };
}

async function startWithRunner(
  head: Head,
  bare: Project,
  load: (guess: DetectedSettings) => Promise<Project>,
  options: RunOptions,
): Promise<Start> {
  if (!head.guess) return notRun(NO_RUNNER);
  const situation = await readSituation(bare, { id: head.id, message: '' }, head);
  const trials = new SettingsTrials(head, situation, load, options);
  const { failure: _, ...tested } = await trials.findBest(head.guess);
  const more = [warnOfUnknownTests(head), situation.toolchain.warning];
  return {
    ...tested,
    starter: withNotes(tested.settings, head),
    observed_in: head.observedIn,
    warnings: [...tested.warnings, ...more.filter((one) => one !== undefined)],
  };
}

function withNotes(settings: Tested['settings'], { tree }: Head): Tested['settings'] {
  return settings && { ...settings, notes: notesFor(settings, tree) };
}

/** Runs the tests as a manifest that may have been edited says, and writes nothing. */
async function checkManifest(bench: Bench, path: string, options: RunOptions): Promise<InitResult> {
  const project = await loadProject(bench, path);
  await updateMirror(project, options.signal);
  const [head = ''] = await project.mirror.resolve([SOURCE_HEAD]);
  const { runner, suiteCommand } = project.settings;
  const canRun = runner !== undefined || suiteCommand !== undefined;
  const { failure: _, ...check }: Tested = canRun
    ? await runTestsOnce(project, head, options)
    : notRun(NO_RUNNER);
  const agents = candidatesOnPath().map(({ agent }) => agent);
  const paths = (await project.mirror.list(head)).map((entry) => entry.path);
  const ofCommand = warnOfOwnCommand(project.settings, paths);
  const warnings = [...project.warnings, ...check.warnings, ...ofCommand];
  return {
    ...check,
    project: project.id,
    written: [],
    agents,
    warnings,
    settings: { runner: runner ?? 'test_cmd' },
  };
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
