// The rates on parts of the bench.

import { KINDS } from '../../../manifest/types.ts';
import { SIZES } from '../../judge/size.ts';
import { percent } from '../numbers.ts';
import type { Rate } from '../rates.ts';
import type { Summary } from '../summary.ts';
import { hasBothKinds, type Words } from '../wording.ts';
import type { Ranked } from './ranked.ts';
import { MOST_COLUMNS, pagesOf, type Table } from './table.ts';

export function kindTables({ kinds }: Summary, rated: Ranked[], words: Words): Table[] {
  if (!hasBothKinds(kinds)) return [];
  const rows = rated.map((one) => [
    one.label,
    ...KINDS.map((kind) => rateText(one.by_kind[kind], words)),
    rateText(one, words),
  ]);
  return [{ title: 'By kind', columns: ['Candidate', 'Fixes', 'Features', 'All together'], rows }];
}

export function projectTables({ projects }: Summary, rated: Ranked[], words: Words): Table[] {
  if (projects.length < 2) return [];
  return pagesOf(rated, MOST_COLUMNS - 1).map((page) => ({
    title: 'By project',
    columns: ['Project', ...page.map(({ label }) => label)],
    rows: [
      ...projects.map(({ id }) => [id, ...page.map((one) => rateText(one.by_project[id], words))]),
      ['All together', ...page.map((one) => rateText(one, words))],
    ],
  }));
}

export function sizeTable(rated: Ranked[], words: Words): Table {
  const sizes = `A small ${words.solution} changes under 10 lines of code, and a large one 40 lines or three files.`;
  return {
    title: 'By size and date',
    note: `${sizes} A model may have seen a ${words.solution} from before its cutoff.`,
    columns: [
      'Candidate',
      `Small ${words.solutions}`,
      'Medium',
      'Large',
      `${words.Made} after its cutoff`,
    ],
    rows: rated.map((one) => sizeRow(one, words)),
  };
}

function sizeRow({ label, by_size, after_cutoff: later }: Ranked, words: Words): string[] {
  const afterCutoff = later
    ? `${rateText(later, words)} (after ${later.cutoff})`
    : 'no cutoff given';
  return [label, ...SIZES.map((size) => rateText(by_size[size], words)), afterCutoff];
}

function rateText(part: Rate | undefined, words: Words): string {
  return !part || part.rate === null ? `no ${words.task}` : `${percent(part.rate)} of ${part.bugs}`;
}
