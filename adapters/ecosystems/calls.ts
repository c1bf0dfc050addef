import { posix } from 'node:path';
import type { Script } from '../ci/job.ts';
import { shellWords } from '../text/shell.ts';
import type { Variables } from '../text/values.ts';

/** A program that a project's script started. Its folder is from the repository's root. */
export interface Call {
  argv: string[];
  cwd: string;
  /** The variables that the scripts set for it. */
  env: Variables;
}

/** The name of a program, however it was reached. */
export function programOf(word = ''): string {
  return posix.basename(word).replace(/(?<=.)@.*|\.[cm]?js$/, '');
}

export function scriptOf({ argv, cwd, env }: Call): Script {
  return { text: shellWords(argv), cwd, env };
}

/** The values of a flag, written as `--flag value` or `--flag=value`. */
export function valuesOf(argv: string[], flag: RegExp): string[] {
  return argv.flatMap((word, index) => {
    const [name = '', ...value] = word.split('=');
    if (!flag.test(name)) return [];
    return value.length > 0 ? value.join('=') : (argv[index + 1] ?? []);
  });
}
