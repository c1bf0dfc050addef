import { posix } from 'node:path';
import type { Dependencies } from '../ecosystems/dependencies.ts';
import { shellWords } from '../text/shell.ts';

/** Stands in a command for the file that a person names, where the runner cannot find its own. */
export const ANY_TEST_FILE = '<test file>';

export interface PlainSetup {
  /** From the manifest, ready for the shell. */
  args: string;
  env: Record<string, string>;
  tree: Dependencies;
}

/** A runner's command as a person would type it in `cwd`, with no network and none of our helpers. */
export interface PlainCommand {
  write(setup: PlainSetup): string;
  /** Such a command for little more than one file. Undefined for any other command. */
  narrow(command: string, file: string): string | undefined;
  /** What else an agent must know to run the tests, as sentences. */
  advise?(setup: PlainSetup): string | undefined;
}

export function joinWords(...words: (string | false)[]): string {
  return words.filter(Boolean).join(' ');
}

/** Narrows a command that ends in a call of `program` by adding words to it. */
export function byAdding(
  program: string,
  wordsFor: (file: string) => string[],
): PlainCommand['narrow'] {
  return (command, file) => {
    const last = command.split(/&&|[;|]/).at(-1) ?? '';
    const isCall = ` ${last} `.includes(` ${program} `);
    return isCall ? `${command} ${shellWords(wordsFor(file))}` : undefined;
  };
}

/** An agent starts at the root, so only the root's packages are on its PATH. */
export function nodeProgram(name: string, { tree }: PlainSetup): string {
  return tree.cwd === '.' ? name : `npx ${name}`;
}

/** The project is not installed, so Python must be told of a src folder. */
export function pythonProgram({ tree, env }: PlainSetup): string {
  const source = `${posix.join(tree.cwd, 'src')}/`;
  const hasSource = tree.paths.some((path) => path.startsWith(source) && path.endsWith('.py'));
  if (!hasSource) return 'python';
  return env.PYTHONPATH ? 'PYTHONPATH=src:$PYTHONPATH python' : 'PYTHONPATH=src python';
}
