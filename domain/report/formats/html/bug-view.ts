import type { Cell } from '../../../bench/cell.ts';
import type { Bug } from '../../../bench/project.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import type { StoredProof, Verdict } from '../../../evidence/documents.ts';
import { readSeries } from '../../../evidence/numbered.ts';
import { wordsOf } from '../../wording.ts';
import { bugAnchor, rowAnchor } from './addresses.ts';
import { attemptId, attemptView } from './attempt-view.ts';
import { cellLink, verdictText } from './cell.ts';
import { excerpt, type Room } from './excerpt.ts';
import { patchView } from './patch-view.ts';
import { type Html, html } from './template.ts';
import { select } from './widgets.ts';

/** A bug's ticket, its real fix and all its attempts. `maxBytes` is for each of those. */
export function bugView(bug: Bug, evidence: Evidence[], maxBytes: number): Html {
  const room = { maxBytes: maxBytes / 2, command: `bakeoff show ${bug.name}` };
  const ticket = excerpt(`${bug.title}\n\n${bug.ticket}`.trim(), room);
  const real = `real ${wordsOf([bug]).change}`;
  const hasTrials = evidence.some(({ cell }) => cell.trial > 1);
  const nameOf = ({ candidate, trial }: Cell): string =>
    hasTrials ? `${candidate.key} (trial ${trial})` : candidate.key;
  const titleOf = (one: Evidence): string => `${nameOf(one.cell)}: ${verdictText(one)}`;
  const others = evidence.map(({ cell }) => [attemptId(cell), nameOf(cell)]);
  return html`<section class="bug" id="${bugAnchor(bug)}">
<header><h2>${bug.name}</h2><a href="#${rowAnchor(bug)}">Close</a></header>
<div class="ticket"><h3>Ticket (${bug.ticketSource})</h3>${ticket}</div>
<form>${select('Beside it', 'beside', [['', `the ${real}`], ...others])}</form>
<div class="columns">${evidence.map((one) => attemptView(one, titleOf(one), maxBytes))}
<div class="fix"><h3>The ${real}</h3>${realFixView(bug, evidence, room)}</div></div>
<nav><a href="#${bugAnchor(bug)}">All patches</a>${evidence.map((one) => cellLink(one, titleOf(one)))}</nav>
</section>\n`;
}

function realFixView(bug: Bug, evidence: Evidence[], room: Room): Html {
  const name = readProofName(evidence);
  const proof = name ? bug.proofs.document<StoredProof>(`${name}.json`) : undefined;
  if (proof) return patchView(proof.real_fix, [], room);
  return html`<p class="note">It is shown here once an attempt has been scored.</p>`;
}

/** That of a current verdict, or else of a stale one. */
function readProofName(evidence: Evidence[]): string | undefined {
  const current = evidence.find(({ verdict }) => verdict?.proof)?.verdict;
  return (current ?? evidence.flatMap(({ entry }) => readSeries<Verdict>(entry, 'verdict'))[0])
    ?.proof;
}
