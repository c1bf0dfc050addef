// A test program may list the product's source files itself, and an attempt may have other files
// than the real fix.
import { posix } from 'node:path';
import type { SourceChanges } from '../settings.ts';
import { type Command, plainText, readFlat } from './commands.ts';

const LISTS_FILES = /^(add_executable|add_library|target_sources|set|list)$/;

/** `text` without the source files that the tree lacks, and with those that `own` adds to its lists. */
export function withSourcesOf(
  text: string,
  own: string,
  { added, missing }: SourceChanges,
): string {
  const ownLists = readFlat(own).filter(({ name }) => LISTS_FILES.test(name));
  const commands = readFlat(text);
  const texts = commands.map((command) => {
    if (!LISTS_FILES.test(command.name)) return command.text;
    const kept = command.words.filter((word) => !isOneOf(word, missing));
    const same = ownLists.filter((one) => headOf(one) === headOf(command));
    // A list that only the real fix has gets the attempt's files in place of the fix's.
    const lists = same.length === 0 && kept.length < command.words.length ? ownLists : same;
    const more = lists
      .flatMap(({ words }) => words)
      .filter((word) => isOneOf(word, added) && !kept.includes(word));
    if (more.length === 0 && kept.length === command.words.length) return command.text;
    return `\n${plainText({ ...command, words: [...kept, ...new Set(more)] })}`;
  });
  const isSame = texts.every((one, index) => one === commands[index]?.text);
  return isSame ? text : `${texts.join('')}\n`;
}

function headOf({ name, words }: Command): string {
  return [name, ...words.slice(0, name === 'list' ? 2 : 1)].join(' ');
}

/** A word may start with a variable, so only its last part is compared. */
function isOneOf(word: string, paths: string[]): boolean {
  const name = posix.basename(word.replaceAll('"', ''));
  return paths.some((path) => posix.basename(path) === name);
}
