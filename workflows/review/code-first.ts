import { isCodeFile } from '../../adapters/syntax/languages.ts';

/** A changelog is often a diff's first file, and tells a reviewer least. */
export function codeFirst(diff: string): string {
  const files = diff.split(/^(?=diff --git )/m);
  const isCode = (file: string): boolean => isCodeFile(file.split('\n', 1)[0] ?? '');
  return [...files.filter(isCode), ...files.filter((file) => !isCode(file))].join('');
}
