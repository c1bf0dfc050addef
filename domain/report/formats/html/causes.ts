import { counted } from '../../../bench/words.ts';
import type { Summary } from '../../summary.ts';
import { cellNames } from '../../tables/why.ts';
import type { CauseGroup } from '../../why/why.ts';
import { cellAnchorOf, matrixAddress } from './addresses.ts';
import { type Html, html } from './template.ts';
import { withCode } from './widgets.ts';

/** The matrix has the rest. */
const MOST_CELLS = 3;

/** A bar for each candidate, all on one scale. Each part leads to its cells. */
export function causeChart({ why, ranking }: Summary): Html {
  const bars = ranking
    .filter((key) => Object.hasOwn(why.by_candidate, key))
    .map((key) => {
      const groups = why.by_candidate[key] ?? [];
      return { key, groups, total: groups.reduce((sum, { count }) => sum + count, 0) };
    });
  const longest = Math.max(...bars.map(({ total }) => total));
  const rows = bars.map(({ key, groups, total }) => {
    // One order in every bar, so that they can be compared.
    const parts = why.causes.flatMap(({ cause }) => groups.filter((own) => own.cause === cause));
    return html`<li><span class="name">${key}</span><span><span class="stack" style="width: ${((100 * total) / longest).toFixed(1)}%">
${parts.map((part) => barPart(key, part))}</span></span><b>${total}</b></li>`;
  });
  const legend = why.causes.map(
    ({ cause, label }) => html`<span class="key ${cause}">${label}</span>`,
  );
  return html`<figure class="card" id="cause-chart"><figcaption>Unsolved attempts, by cause</figcaption>
<ol>${rows}</ol><p class="legend">${legend}</p></figure>`;
}

function barPart(candidate: string, { cause, label, count }: CauseGroup): Html {
  const name = `${label}: ${count} of ${candidate}`;
  return html`<a class="${cause}" style="flex: ${count}" href="${matrixAddress({ candidate, cause })}"
 title="${name}" aria-label="${name}"><span>${count}</span></a>`;
}

export function causeList({ why, projects }: Summary): Html {
  const items = why.causes.map((group) => {
    const { cause, label, count, evidence, advice } = group;
    const cells = group.cells.slice(0, MOST_CELLS);
    const names = cellNames({ ...group, cells }, projects);
    const links = cells.map(
      (cell, index) => html`<a href="#${cellAnchorOf(cell)}">${names[index]}</a>`,
    );
    return html`<li><div><h3 class="key ${cause}">${label}</h3>
<a href="${matrixAddress({ cause })}">${counted(count, 'attempt')}</a></div>
<div><samp>${evidence}</samp><p class="examples">${links}</p></div>
<p><b>What to try.</b> ${withCode(advice)}</p></li>`;
  });
  return html`<ol class="card" id="causes">${items}</ol>`;
}
