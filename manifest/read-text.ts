import { readFileSync, statSync } from 'node:fs';
import { InputError } from './input-error.ts';

const MAX_FILE_MB = 20;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a file that a person wrote. `shown` is its name in messages. */
export function readUserText(path: string, shown: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new InputError(`${shown}: no such file. Create it, or correct the path.`);
  if (stats.size > MAX_FILE_MB * 2 ** 20) {
    throw new InputError(
      `${shown}: larger than the limit of ${MAX_FILE_MB} MB. Split it into smaller files.`,
    );
  }
  const bytes = readFileSync(path);
  try {
    return utf8.decode(bytes);
  } catch {
    throw new InputError(
      `${shown}: this is not UTF-8 text. Save it again with the UTF-8 encoding.`,
    );
  }
}
