import type { Cell } from '../../../bench/cell.ts';
import { readPatchText } from '../../../evidence/attempts.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts } from '../../../evidence/patch-notes.ts';
import { transcriptEnds } from '../../../evidence/transcript.ts';
import { attemptLines, causeLines, passedTestsLines, testsOf } from '../../attempt-text.ts';
import { extentLines, findingLines } from '../../patch-text.ts';
import { wordsOf } from '../../wording.ts';
import { cellAnchor } from './addresses.ts';
import { unscoredReason } from './cell.ts';
import { excerpt, type Room } from './excerpt.ts';
import { patchView } from './patch-view.ts';
import { type Html, html } from './template.ts';

export function attemptId({ candidate, trial }: Cell): string {
  return `${candidate.key}~${trial}`;
}

export function attemptView(evidence: Evidence, title: string, maxBytes: number): Html {
  const { cell, entry } = evidence;
  const trialFlag = cell.trial > 1 ? ` --trial ${cell.trial}` : '';
  const roundFlag = cell.round ? ` --round ${cell.round}` : '';
  const command = `bakeoff show ${cell.bug.name} ${cell.candidate.key}${trialFlag}${roundFlag}`;
  const share = (part: number): Room => ({ maxBytes: maxBytes * part, command });
  const facts = readFacts(evidence);
  const details = [
    ...passedTestsLines(evidence),
    ...(facts ? extentLines(facts, wordsOf([cell.bug])) : []),
    ...attemptLines(evidence),
  ];
  const transcript = transcriptEnds(entry, share(0.25).maxBytes / 2);
  return html`<div class="attempt" id="${cellAnchor(cell)}" data-attempt="${attemptId(cell)}">
<h3>${title}</h3>${findings(evidence)}${patchView(readPatchText(entry), facts?.flags ?? [], share(0.5))}
<ul>${details.map((detail) => html`<li>${detail}</li>`)}</ul>
<div class="more"><h4>Tests</h4>${excerpt(testsOf(evidence).join('\n'), share(0.2))}
<h4>Transcript</h4>${excerpt(transcript, share(0.25))}</div></div>\n`;
}

/** What to know before reading the patch. */
function findings(evidence: Evidence): Html[] {
  const reason = evidence.state === 'scored' ? [] : [`Not scored: ${unscoredReason(evidence)}`];
  return [...reason, ...causeLines(evidence), ...findingLines(evidence)].map(
    (line) => html`<p class="warning">${line}</p>`,
  );
}
