import { counted, someOf } from '../../../bench/words.ts';
import { percent } from '../../numbers.ts';
import { shortName } from '../../scope.ts';
import type { Summary } from '../../summary.ts';
import { contrastReading, contrastText } from '../../tables/why.ts';
import { wordsOfKinds } from '../../wording.ts';
import { bugAnchor } from './addresses.ts';
import { causeChart, causeList } from './causes.ts';
import { type Html, html, type Part } from './template.ts';
import { withCode } from './widgets.ts';

/** A card shows so many items, and has the rest folded. */
const MOST_ITEMS = 5;

export function whySection(summary: Summary): Html | false {
  const { why } = summary;
  if (why.causes.length === 0 && why.recurring_errors.length === 0) return false;
  return html`<section id="why"><h2>Why agents fail</h2>
<p class="note">${why.unsolved} of ${counted(why.scored, 'scored attempt')} did not pass.</p>
${why.causes.length > 0 && [causeChart(summary), causeList(summary)]}
<div class="findings">${recurringErrors(summary)}${contrasts(summary)}${weakFolders(summary)}${suspects(summary)}</div>
</section>`;
}

function recurringErrors({ why }: Summary): Html | false {
  const items = why.recurring_errors.map(
    ({ error, evidence, attempts, blocked, note }) => html`<b>${error}</b>
<small>In ${attempts} of ${counted(why.scored, 'attempt')}. It kept ${blocked} from running the tests.</small>
<samp>${evidence}</samp><p>For <code>notes</code> or AGENTS.md: ${withCode(note)}</p>`,
  );
  return card('Errors that recur', items);
}

function contrasts({ why, kinds }: Summary): Html | false {
  const { task } = wordsOfKinds(kinds);
  const items = why.solved_against_failed.map((row) => {
    const whole = row.unit === 'share' ? 1 : Math.max(row.solved, row.failed) || 1;
    return html`<b>${row.label}</b> <small>${counted(row.tasks, task)}, ${contrastReading(row)}</small>
${bar('Solved', 'solved', row.solved / whole, contrastText(row, 'solved'))}
${bar('Failed', 'failed', row.failed / whole, contrastText(row, 'failed'))}`;
  });
  const note = `On the ${task}s that have both. Turns and tokens are medians. A difference need not be a cause.`;
  return card('Solved against failed attempts', items, note);
}

function weakFolders({ why, projects, kinds }: Summary): Html | false {
  const items = why.worst_folders.map(
    ({ project, folder, tasks, rate, rate_elsewhere: elsewhere }) =>
      html`<b>${shortName(`${project}/${folder}`, projects)}</b> <small>${counted(tasks, wordsOfKinds(kinds).task)}</small>
${bar('Here', 'failed', rate, percent(rate))}${bar('Elsewhere', '', elsewhere, percent(elsewhere))}`,
  );
  return card('Where agents do worst', items, 'The share of attempts that are solved, by folder.');
}

function suspects({ why, projects, kinds }: Summary): Html | false {
  const items = why.suspect_tasks.map(({ project, bug, title, candidates, tests, command }) => {
    const name = `${project}/${bug}`;
    return html`<a href="#${bugAnchor({ name })}">${shortName(name, projects)}</a> ${title}
<p class="note">All ${candidates} candidates fail ${someOf(tests, 2)}</p><code>${command}</code>`;
  });
  const note = 'Check that the ticket asks for what those tests want.';
  return card(`Suspect ${wordsOfKinds(kinds).task}s`, items, note);
}

function bar(label: string, tone: string, share: number, value: string): Html {
  return html`<div class="bar ${tone}"><span>${label}</span>
<span class="meter"><span style="width: ${percent(share)}"></span></span><span>${value}</span></div>`;
}

function card(title: string, items: Part[], note?: string): Html | false {
  if (items.length === 0) return false;
  const list = (some: Part[]): Html => html`<ul>${some.map((item) => html`<li>${item}</li>`)}</ul>`;
  const rest = items.slice(MOST_ITEMS);
  return html`<div class="card"><h3>${title}</h3>${list(items.slice(0, MOST_ITEMS))}
${rest.length > 0 && html`<details><summary>${rest.length} more</summary>${list(rest)}</details>`}
${note && html`<p class="note">${note}</p>`}</div>`;
}
