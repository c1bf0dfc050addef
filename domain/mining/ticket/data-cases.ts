import type { Hunk } from '../../judge/hunks.ts';
import type { Case } from './example-text.ts';

const MOST_TEXT = 1500;
/** How far a changed record may reach beyond its changed lines. */
const MOST_MARGIN = 12;

/**
 * What a commit adds to a file of test data, or of tests that have no parser, in passages that end
 * at blank lines. A line with the title of a hidden test is left out.
 */
export function findDataCases(hunks: Hunk[], titles: string[] = []): Case[] {
  const [{ path = '', lines = [] } = {}] = hunks;
  if (lines.some((line) => line.includes('\0'))) return [];
  const added = new Set(hunks.flatMap(({ start, added }) => added.map((_, at) => start + at)));
  const hasTitle = (index: number): boolean => titles.some((one) => lines[index]?.includes(one));
  const records = recordsOf(lines)
    .filter((record) => record.some((index) => added.has(index)))
    .map((record) => withinMargin(record, added).filter((index) => !hasTitle(index)))
    .filter((record) => record.length > 0);
  const textOf = (record: number[]): string => record.map((index) => lines[index]).join('\n');
  const groups: number[][][] = [];
  for (const record of records.filter((one) => textOf(one).length <= MOST_TEXT)) {
    const last = groups.at(-1);
    if (last && textOf([...last.flat(), ...record]).length <= MOST_TEXT) last.push(record);
    else groups.push([record]);
  }
  return groups.map((group) => ({
    path,
    ids: [],
    isNew: true,
    setUp: [],
    isOnlyChecks: false,
    code: group
      .map((record, at) => gapBefore(record, group[at - 1], lines) + textOf(record))
      .join(''),
    lines: group.flat().map((index) => index + 1),
    leavesChecks: false,
  }));
}

/** Blank lines may be what a test is about, so those between two records stay as they are. */
function gapBefore([start = 0]: number[], earlier: number[] | undefined, lines: string[]): string {
  if (!earlier) return '';
  const between = lines.slice((earlier.at(-1) ?? 0) + 1, start);
  return between.some((line) => line.trim()) ? '\n\n' : ['', ...between, ''].join('\n');
}

/** The indexes of each run of lines that are not blank. */
function recordsOf(lines: string[]): number[][] {
  const records: number[][] = [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    if (lines[index - 1]?.trim()) records.at(-1)?.push(index);
    else records.push([index]);
  }
  return records;
}

/** In a file with no blank lines, the old lines around the new ones are other cases. */
function withinMargin(record: number[], added: Set<number>): number[] {
  const own = record.filter((index) => added.has(index));
  return record.length - own.length > MOST_MARGIN ? own : record;
}
