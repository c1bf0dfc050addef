import { KINDS } from '../../../../manifest/types.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts, readReview } from '../../../evidence/patch-notes.ts';
import { SIZES } from '../../../judge/size.ts';
import { type Report, withoutControls } from '../../summary.ts';
import { wordFor } from '../../tables/matrix.ts';
import { readCause } from '../../why/cause.ts';
import { CAUSE_LABELS } from '../../why/causes.ts';
import { hasBothKinds, wordsOfKinds } from '../../wording.ts';
import { type Html, html } from './template.ts';
import { select } from './widgets.ts';

const ANY_FLAG = 'any';

/** The values that are not shown as they are, by filter. */
const VALUE_LABELS: Record<string, Map<string, string>> = {
  Cause: new Map(Object.entries(CAUSE_LABELS)),
  Flag: new Map([[ANY_FLAG, 'any flag']]),
};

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
  Cause: (evidence) => {
    const cause = readCause(evidence);
    return cause ? [cause] : [];
  },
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
  const choices = values.map((value) => [value, VALUE_LABELS[label]?.get(value) ?? value]);
  return values.length > 0 && select(label, label.toLowerCase(), [['', 'all'], ...choices]);
}
