import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { findProgram } from '../../toolchains/toolchains.ts';

const LARGEST_SCRIPT = 64 * 1024;
const SHELL = /^#!.*\b(ba|da)?sh\b/;
/** As in `exec node "$basedir/global/cli.js" "$@"`, or `"$basedir_abs"/'../cli' "$@"`. */
const FROM_OWN_FOLDER = /"\$basedir\w*"?\/'?([^"'\n]+)["'] +"\$@"/;
const BY_FULL_PATH = /\bexec +["']?(\/[^"'\n]+?)["']? +"\$@"/;

/**
 * The real path of what a package manager's shim starts. The shim finds that from `$0` and through
 * links, which a sandbox does not have.
 */
export function findShimTarget(path: string): string | undefined {
  const written = readShellScript(path).match(FROM_OWN_FOLDER)?.[1];
  const target = written && findProgram(resolve(dirname(path), written));
  return target && realpathSync(target);
}

/** The real path of the program that a script passes its arguments to, by its full path. */
export function findWrappedProgram(path: string): string | undefined {
  const written = readShellScript(path).match(BY_FULL_PATH)?.[1];
  const target = written && findProgram(written);
  return target && realpathSync(target);
}

/** Empty for any other file. */
function readShellScript(path: string): string {
  try {
    const text = statSync(path).size <= LARGEST_SCRIPT ? readFileSync(path, 'utf8') : '';
    return SHELL.test(text) ? text : '';
  } catch {
    return '';
  }
}
