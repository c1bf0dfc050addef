import type { ChangedFile } from './changed-file.ts';

const SHORTEST_TEXT = 4;
const LONGEST_TEXT = 300;

/** Such as "%s", "%(name)d" or "{0}" in a format, and "{{ name }}" or "{% if %}" in a template. */
const PLACEHOLDER = /%(?:\(\w+\))?[-+#.\d]*[a-z]|\{+[^{}]*\}+/;

/**
 * The texts that both a fix and its oracle add, such as messages, routes and keys. A test may check
 * a part of a message, or a whole one with its values filled in.
 */
export function findSharedTexts(source: ChangedFile[], oracle: ChangedFile[]): string[] {
  const [written, checked] = [textsOf(source), textsOf(oracle)];
  const pieces = written.flatMap((text) => text.split(PLACEHOLDER)).map((text) => text.trim());
  const [allWritten, allChecked] = [written.join('\n'), checked.join('\n')];
  const shared = [
    ...checked.filter((text) => isTelling(text) && allWritten.includes(text)),
    ...pieces.filter((text) => isTelling(text) && allChecked.includes(text)),
  ];
  return [...new Set(shared)];
}

/** The paths in imports are modules, which are told apart. */
function textsOf(files: ChangedFile[]): string[] {
  const texts = files.flatMap(({ addedTexts, source }) =>
    addedTexts
      .map(({ text }) => text.trim())
      .filter((text) => !source?.ofCode.imports.includes(text)),
  );
  return [...new Set(texts)];
}

function isTelling(text: string): boolean {
  return text.length >= SHORTEST_TEXT && text.length <= LONGEST_TEXT && /\p{L}{2}/u.test(text);
}
