// A test command that starts no runner of ours. It is only read, and written down for the user to complete.

import { JOB_FILE, readTestJobs } from '../../adapters/ci/index.ts';
import type { TestJob } from '../../adapters/ci/job.ts';
import { TASK_FILES } from '../../adapters/ci/task-files.ts';
import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import type { Mirror } from '../../adapters/git/mirror.ts';
import { readTestCall } from '../../adapters/runners/observed.ts';
import { isInstall } from '../environment/follow-scripts.ts';

export interface OwnCommand {
  text: string;
  cwd: string;
  /** A job of CI, or a file. */
  foundIn: string;
}

/** Among the first words of a command. */
const RUNS_TESTS = /test|unit$|spec$|^(prove|busted|bats|pest)$/i;
const ONLY_SHELL = /^(#|\[|(test|echo|cd|export|if|for|mkdir|cp|mv|rm|cat|sudo|docker|git)\b)/;

/** CI's comes first. One that leads to tools that bakeoff knows is for the tests that it can run. */
export async function findOwnCommand(
  mirror: Mirror,
  commit: string,
  tree: Dependencies,
): Promise<OwnCommand | undefined> {
  const isTaskFile = (path: string): boolean => TASK_FILES.some(({ file }) => file.test(path));
  const paths = tree.paths.filter((path) => JOB_FILE.test(path) || isTaskFile(path));
  const files = await mirror.texts(commit, paths);
  const ofJobs = (await readTestJobs(files)).flatMap(commandsOfJob);
  const all = [...ofJobs.map((one) => throughTaskFile(one, files)), ...commandsOfFiles(files)];
  for (const command of all) if (!(await isKnown(command, tree))) return command;
  return all[0];
}

function commandsOfJob({ name, steps }: TestJob): OwnCommand[] {
  return steps.flatMap(({ text, cwd }) =>
    text
      .replace(/\s*\\\n\s*/g, ' ')
      .split('\n')
      .map((line) => line.trim())
      .filter(mayRunTests)
      .map((line) => ({ text: line, cwd, foundIn: name })),
  );
}

function mayRunTests(line: string): boolean {
  const argv = line.split(/\s+/);
  if (ONLY_SHELL.test(line) || isInstall({ argv, cwd: '.', env: {} })) return false;
  const words = argv.filter((word) => !/^-|=/.test(word)).slice(0, 3);
  return words.join(' ') === 'make check' || words.some((word) => RUNS_TESTS.test(word));
}

function commandsOfFiles(files: Map<string, string>): OwnCommand[] {
  return TASK_FILES.flatMap(({ file, testCommand }) =>
    [...files].flatMap(([path, content]) => {
      const text = file.test(path) && testCommand(content);
      return text ? { text, cwd: '.', foundIn: path } : [];
    }),
  );
}

/** A job's "composer test" stands for the script of that name. */
function throughTaskFile(command: OwnCommand, files: Map<string, string>): OwnCommand {
  const [, program] = command.text.match(/^(\w+) (?:run(?:-script)? )?test(?: |$)/) ?? [];
  const task = TASK_FILES.find((one) => one.program === program);
  const content = [...files].find(([path]) => task?.file.test(path))?.[1];
  const text = command.cwd === '.' && content && task?.testCommand(content);
  return text && !text.startsWith(`${program} `) ? { ...command, text } : command;
}

async function isKnown({ text, cwd }: OwnCommand, tree: Dependencies): Promise<boolean> {
  const call = { argv: text.split(/\s+/), cwd, env: {} };
  const scripts = await Promise.all(ECOSYSTEMS.map((one) => one.followCall(call, tree)));
  return scripts.flat().length > 0 || readTestCall(call, tree.paths) !== undefined;
}
