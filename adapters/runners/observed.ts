import { posix } from 'node:path';
import { type Call, programOf } from '../ecosystems/calls.ts';
import { isInside } from '../system/folders.ts';
import { RUNNERS } from './index.ts';
import type { Runner } from './runner.ts';

/** A call of a runner, as bakeoff would repeat it. */
export interface TestCall extends Pick<Call, 'cwd' | 'env'> {
  runner: string;
  /** Its flags, less those that bakeoff decides. */
  args: string[];
  /** The files, folders and globs that it was given, from the repository's root. */
  targets: string[];
}

/** They report, measure, stop early or take a share of the tests. bakeoff decides all that. */
const DECIDED_FLAG =
  /cov|report|junit|output|verbos|colou?r|watch|bail|fail-?fast|shard|split|silent|quiet|update|changed|^-+(v+|q+|json|ci)$/i;

/** The path after such a flag is its value, and no test to run. */
const PATH_FLAG =
  /ignore|exclude|deselect|dir|root|require|import|loader|config|file|setup|path|cov$|^-[rc]$/i;

const RUNS_NO_TEST = /^(--(version|help|list|no-run|collect-only)|-list)$/;

/** Undefined unless `argv` starts a runner. `paths` are those of the tree. */
export function readTestCall({ argv, cwd, env }: Call, paths: string[]): TestCall | undefined {
  if (argv.some((word) => RUNS_NO_TEST.test(word))) return undefined;
  const named = [programOf(argv[0]), ...argv.slice(1)];
  for (const runner of RUNNERS) {
    const words = runner.observed.argumentsOf(argv) ?? runner.observed.argumentsOf(named);
    if (!words) continue;
    const program = posix.join(cwd, argv[0] ?? '');
    const isBeside = runner.observed.folder === 'program' && paths.includes(program);
    const folder = isBeside ? posix.dirname(program) : cwd;
    return {
      runner: runner.name,
      cwd: folder,
      env,
      ...sortArguments(runner, words, folder, paths),
    };
  }
  return undefined;
}

function sortArguments(
  { observed }: Runner,
  words: string[],
  cwd: string,
  paths: string[],
): Pick<TestCall, 'args' | 'targets'> {
  const placeOf = (word: string): string =>
    posix.join(cwd, word.replace(/::.*|\/?\.{3}$/, ''), '.').replace(/\/$/, '');
  const isPath = (word: string): boolean =>
    word.includes('*') || paths.some((path) => isInside(path, placeOf(word)));
  const isKept = (flag: string): boolean => {
    const [name = ''] = flag.split('=');
    return !DECIDED_FLAG.test(name) && !observed.decidedFlags?.test(name);
  };
  const args: string[] = [];
  const targets: string[] = [];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? '';
    const mayBeValue = /^-[^=]+$/.test(before) && before !== '--';
    if (word.startsWith('-')) {
      if (word !== '--' && isKept(word)) args.push(word);
    } else if (mayBeValue && (PATH_FLAG.test(before) || !isPath(word))) {
      if (isKept(before)) args.push(word);
    } else if (observed.keepsOperands) args.push(word);
    else if (isPath(word)) targets.push(placeOf(word));
  }
  return { args, targets };
}
