import { KINDS } from '../../../../manifest/types.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts, readReview } from '../../../evidence/patch-notes.ts';
import { SIZES } from '../../../judge/size.ts';
import { type Report, withoutControls } from '../../summary.ts';
import { wordFor } from '../../tables/matrix.ts';
import { hasBothKinds, wordsOfKinds } from '../../wording.ts';
import { type Html, html } from './template.ts';
import { select } from './widgets.ts';

const ANY_FLAG = 'any';

const ORDERS = [
  ['', 'project'],
  ['size', 'size, largest first'],
  ['verdict', 'verdict, least solved first'],
  ['flag', 'flags, most first'],
];

/** For each filter that looks at cells, the values of it that a cell matches. */
export const CELL_FILTERS: Record<string, (evidence: Evidence) => string[]> = {
  Candidate: ({ cell }) => [cell.candidate.key],
  Verdict: (evidence) => [wordFor(evidence)],
  Flag: (evidence) => {
    const kinds = new Set(readFacts(evidence)?.flags.map(({ kind }) => kind));
    return kinds.size > 0 ? [ANY_FLAG, ...kinds] : [];
  },
  Review: (evidence) => {
    const review = readReview(evidence);
    return review ? [review.decision] : [];
  },
};

export function filtersForm({ summary, evidence }: Report, disputed: number): Html {
  // The controls disagree on every bug, so no filter looks at them.
  const ofAgents = withoutControls(evidence);
  const byCell = Object.entries(CELL_FILTERS).map(([label, valuesOf]) =>
    filter(label, [...new Set(ofAgents.flatMap(valuesOf))].sort()),
  );
  const projects = summary.projects.map(({ id }) => id);
  return html`<form>${byCell}${projects.length > 1 && filter('Project', projects)}
${hasBothKinds(summary.kinds) && filter('Kind', KINDS)}${filter('Size', SIZES)}${select('Sort by', 'sort', ORDERS)}
<div class="count"><label><input type="checkbox" name="disagree"> Only where candidates disagree (${disputed})</label>
<output class="note" data-noun="${wordsOfKinds(summary.kinds).task}s"></output>
<a class="clear" href="?#matrix" hidden>Clear the filters</a></div></form>`;
}

function filter(label: string, values: readonly string[]): Html | false {
  const textOf = (value: string): string =>
    label === 'Flag' && value === ANY_FLAG ? 'any flag' : value;
  const choices = values.map((value) => [value, textOf(value)]);
  return values.length > 0 && select(label, label.toLowerCase(), [['', 'all'], ...choices]);
}
