import type { Entry } from '../../../../cache/ledger.ts';
import type { Cell } from '../../../bench/cell.ts';
import type { Bug } from '../../../bench/project.ts';
import { readPatchText } from '../../../evidence/attempts.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import type { StoredProof } from '../../../evidence/documents.ts';
import { transcriptEnds } from '../../../evidence/transcript.ts';
import { attemptLines, passedTestsLines, testsOf } from '../../attempt-text.ts';
import { patchLines } from '../../patch-text.ts';
import { wordsOf } from '../../wording.ts';
import { bugAnchor, cellAnchor, rowAnchor } from './addresses.ts';
import { type Html, html, type Part } from './template.ts';
import { cellLink, select, verdictText } from './widgets.ts';

interface Room {
  maxBytes: number;
  /** What prints the whole text. */
  command: string;
}

/** A bug's ticket, its real fix and all its attempts. `maxBytes` is for each of those. */
export function bugView(bug: Bug, evidence: Evidence[], maxBytes: number): Html {
  const room = { maxBytes: maxBytes / 2, command: `bakeoff show ${bug.name}` };
  const ticket = excerpt(`${bug.title}\n\n${bug.ticket}`.trim(), room);
  const fix = patchExcerpt(realFixOf(bug, evidence), room);
  return html`<section class="bug" id="${bugAnchor(bug)}">
<header><h2>${bug.name}</h2><a href="#${rowAnchor(bug)}">Close</a></header>
${navigation(bug, evidence)}<h3>Ticket (${bug.ticketSource})</h3>${ticket}
<div class="columns"><div class="fix"><h3>The real ${wordsOf([bug]).change}</h3>${fix}</div>
${evidence.map((one) => attemptPanel(one, maxBytes))}</div></section>\n`;
}

function realFixOf(bug: Bug, evidence: Evidence[]): string {
  const name = evidence.find(({ verdict }) => verdict)?.verdict?.proof;
  return (name && bug.proofs.document<StoredProof>(`${name}.json`)?.real_fix) || '';
}

function navigation(bug: Bug, evidence: Evidence[]): Html {
  const links = evidence.map((one) => cellLink(one, titleOf(one)));
  const others = evidence.map(({ cell }) => [attemptId(cell), nameOf(cell)]);
  return html`<nav><a href="#${bugAnchor(bug)}">All patches</a>${links}</nav>
<form>${select('Beside it', 'beside', [['', `the real ${wordsOf([bug]).change}`], ...others])}</form>`;
}

function attemptPanel(evidence: Evidence, maxBytes: number): Html {
  const { cell, entry } = evidence;
  const trialFlag = cell.trial > 1 ? ` --trial ${cell.trial}` : '';
  const command = `bakeoff show ${cell.bug.name} ${cell.candidate.key}${trialFlag}`;
  const share = (part: number): Room => ({ maxBytes: maxBytes * part, command });
  const patch = patchExcerpt(readPatchText(entry), share(0.5));
  const facts = [...passedTestsLines(evidence), ...patchLines(evidence), ...attemptLines(evidence)];
  return html`<div class="attempt" id="${cellAnchor(cell)}" data-attempt="${attemptId(cell)}">
<h3>${titleOf(evidence)}</h3>${patch}<ul>${facts.map((fact) => html`<li>${fact}</li>`)}</ul>
<div class="more"><h4>Tests</h4>${excerpt(testsOf(evidence).join('\n'), share(0.2))}
<h4>Transcript</h4>${transcriptExcerpt(entry, share(0.25))}</div></div>\n`;
}

function transcriptExcerpt(entry: Entry, room: Room): Html {
  return excerpt(transcriptEnds(entry, room.maxBytes / 2), room);
}

function titleOf(evidence: Evidence): string {
  return `${nameOf(evidence.cell)}: ${verdictText(evidence)}`;
}

function nameOf({ candidate, trial }: Cell): string {
  return trial > 1 ? `${candidate.key} (trial ${trial})` : candidate.key;
}

function attemptId({ candidate, trial }: Cell): string {
  return `${candidate.key}~${trial}`;
}

/** The text, or its start and its end. Those fill half the room at most, since markup needs some. */
export function excerpt(text: string, room: Room, markUp = (kept: string): Part => kept): Html {
  if (!text) return html`<p>None.</p>`;
  const share = text.length <= room.maxBytes ? 1 / 2 : 1 / 4;
  for (let kept = Math.floor(room.maxBytes * share); ; kept = Math.floor(kept / 2)) {
    const block = html`<pre tabindex="0">${markUp(keepEnds(text, kept, room))}</pre>`;
    if (kept === 0 || Buffer.byteLength(block.text) <= room.maxBytes + 200) return block;
  }
}

function keepEnds(text: string, length: number, { command }: Room): string {
  if (text.length <= 2 * length) return text;
  const [head, tail] = [text.slice(0, length), text.slice(text.length - length)];
  return `${head}\n[cut: "${command}" has the rest]\n${tail}`;
}

function patchExcerpt(patch: string, room: Room): Html {
  const withoutHeaders = patch.replace(/^(?:index .*\n)?--- .*\n\+\+\+ .*\n(?=@@)/gm, '');
  return excerpt(withoutHeaders, room, (kept) => kept.split(/(?<=\n)/).map(patchLine));
}

function patchLine(line: string): Part {
  if (line.startsWith('+')) return html`<ins>${line.trimEnd()}</ins>\n`;
  if (line.startsWith('-')) return html`<del>${line.trimEnd()}</del>\n`;
  return line.startsWith('diff --git ') ? html`<b>${line}</b>` : line;
}
