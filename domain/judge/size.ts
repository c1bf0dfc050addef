import { isCodeFile } from '../../adapters/syntax/languages.ts';
import { isCodeLine } from './hunks.ts';

export const SIZES = ['small', 'medium', 'large'] as const;

export type Size = (typeof SIZES)[number];

const MEDIUM_LINES = 10;
const LARGE_LINES = 40;
const LARGE_FILES = 3;

/** Classes a patch by the lines of code that it adds and removes. Comments and documents are none. */
export function sizeOfDiff(diff: string): Size {
  const counts = diff
    .split(/^diff --git /m)
    .map(countCodeLines)
    .filter((count) => count > 0);
  const lines = counts.reduce((sum, count) => sum + count, 0);
  if (lines >= LARGE_LINES || counts.length >= LARGE_FILES) return 'large';
  return lines >= MEDIUM_LINES ? 'medium' : 'small';
}

function countCodeLines(ofFile: string): number {
  const [heading = '', ...lines] = ofFile.split('\n');
  const start = lines.findIndex((line) => line.startsWith('@@'));
  if (start < 0 || !isCodeFile(heading.replace(/"$/, ''))) return 0;
  return lines.slice(start).filter((line) => /^[+-]/.test(line) && isCodeLine(line.slice(1)))
    .length;
}
