import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isUrl } from '../../adapters/git/mirror.ts';
import { writeOnce } from '../../cache/files.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Bench } from '../bench/bench.ts';
import { type Project, projectFrom, readManifest } from '../bench/project.ts';
import { updateMirror } from '../clone.ts';
import type { RunOptions } from '../run.ts';
import { type Checkup, isClean, notRun, runTestsOnce } from './checkup.ts';
import { untriedBuild } from './detect-node.ts';
import { nodeWarnings } from './engines.ts';
import type { Guess } from './guess.ts';
import { candidatesOnPath, candidatesText, IGNORE_RULES, manifestText } from './starter-files.ts';
import { type Head, surveyHead } from './survey-head.ts';

const NO_RUNNER = 'No test framework was recognised. Set project.runner in the manifest.';
const LONGEST_ID = 64;

interface Tested extends Checkup {
  settings?: Guess;
}

export interface Beginning extends Tested {
  project: string;
  written: string[];
  agents: string[];
}

/** Adds a repository to the bench, and proves the guess of how its tests run. It overwrites nothing. */
export async function init(
  bench: Bench,
  source: string,
  name: string | undefined,
  options: RunOptions,
): Promise<Beginning> {
  const id = name ?? idOf(source);
  const path = join(bench.root, 'projects', id, 'manifest.yaml');
  if (existsSync(path)) {
    throw new InputError(
      `projects/${id}/manifest.yaml exists already. Edit it, or choose another --project.`,
    );
  }
  const repo = addressFrom(dirname(path), source);
  const load = async (guess?: Guess): Promise<Project> =>
    projectFrom(bench, await readManifest(manifestText(id, repo, guess), 'manifest.yaml'), path);

  const bare = await load();
  await updateMirror(bare, options.signal);
  const head = await surveyHead(bare);
  const tested = await bestSettings(head, async (guess) =>
    runTestsOnce(await load(guess), head.id, options),
  );
  options.signal.throwIfAborted();
  const warnings = [...tested.warnings, ...(await nodeWarnings(bench, head.tree))];
  const candidates = candidatesOnPath();
  const written = writeNewFiles({
    [path]: manifestText(id, repo, tested.settings),
    [join(bench.root, 'candidates.yaml')]: candidatesText(candidates),
    [join(bench.artifacts, '.gitignore')]: IGNORE_RULES,
  });
  return {
    project: id,
    written,
    agents: candidates.map(({ agent }) => agent),
    ...tested,
    warnings,
  };
}

/** The guess, or the guess with a build step if more tests pass that way. */
async function bestSettings(
  { tree, guess }: Head,
  test: (guess: Guess) => Promise<Checkup>,
): Promise<Tested> {
  if (!guess) return notRun(NO_RUNNER);
  const plain = { settings: guess, ...(await test(guess)) };
  const build = untriedBuild(tree, guess);
  if (isClean(plain) || !build) return plain;
  const settings = { ...guess, build };
  const built = { settings, ...(await test(settings)) };
  return built.passed > plain.passed ? built : plain;
}

function idOf(source: string): string {
  const name = basename(isUrl(source) ? source : resolve(source)).replace(/\.git$/, '');
  const plain = name.replace(/[^\w.-]+/g, '-').replace(/^[\W_]+/, '');
  return plain.slice(0, LONGEST_ID) || 'project';
}

/** The repository as a manifest in `folder` names it. */
function addressFrom(folder: string, source: string): string {
  if (isUrl(source)) return source;
  if (!existsSync(source))
    throw new InputError(`${source} does not exist. Give a git URL or a checkout's path.`);
  return relative(folder, resolve(source));
}

/** Returns the paths that did not exist before. */
function writeNewFiles(files: Record<string, string>): string[] {
  const written: string[] = [];
  for (const [path, text] of Object.entries(files)) if (writeOnce(path, text)) written.push(path);
  return written;
}
