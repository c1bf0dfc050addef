import { lostSentence } from '../../decision/lost.ts';
import { chanceText } from '../../decision/sentences.ts';
import { percent } from '../../numbers.ts';
import type { Report, Summary } from '../../summary.ts';
import { wordsOfKinds } from '../../wording.ts';
import { agentsWithoutResult } from './missing-results.ts';
import { standingsView } from './standings.ts';
import { type Html, html } from './template.ts';

/** The advice comes most important first. So many of its reasons stand above the figures. */
const LEADING_REASONS = 2;

/** All that a reader with one minute needs. */
export function answerSection(report: Report): Html {
  const { summary } = report;
  const lost = lostSentence(summary.lost);
  const [answer, ...reasons] = summary.advice.filter((line) => line !== lost);
  const rest = reasons.slice(LEADING_REASONS).join(' ');
  const { solutions } = wordsOfKinds(summary.kinds);
  return html`<section id="answer"><header><div><p class="note">${summary.headline}</p>
<h1>${answer}</h1><p class="reasons">${reasons.slice(0, LEADING_REASONS).join(' ')}</p></div>
${strength(summary)}</header>${lost && html`<p class="missing">${lost}</p>`}
${agentsWithoutResult(report)}${standingsView(report)}
${rest && html`<p class="assumptions">${rest}</p>`}
${summary.warnings.map((text) => html`<p class="warning">${text}</p>`)}
<p class="note">This file holds the answers: the real ${solutions} and the hidden tests' output. Keep it from agents.</p>
</section>`;
}

/** Where lost cells put the answer in doubt, its odds would overstate it, and the advice says why. */
function strength({ recommendation }: Summary): Html | false {
  if (!recommendation || recommendation.if_lost_failed) return false;
  const { decided, probability } = recommendation;
  return html`<div class="strength ${decided ? 'solved' : 'partial'}"><span>${decided ? 'Decided' : 'Not decided yet'}</span>
<b>${chanceText(probability)}</b><span class="meter"><span style="width: ${percent(probability)}"></span></span>
<small>likely to be the best value</small></div>`;
}
