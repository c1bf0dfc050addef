import { html as diffToHtml } from 'diff2html';
import type { Bug } from '../../../bench/project.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { FILES, type StoredProof } from '../../../evidence/documents.ts';
import { transcriptText } from '../../../evidence/transcript.ts';
import { attemptLines, testsOf } from '../../attempt-text.ts';
import { wordFor } from '../../tables/matrix.ts';
import { Html, html } from './template.ts';

/** Ids hold no "~", so this cannot be another cell's or a bug's. */
export function anchorOf({ cell }: Evidence): string {
  return `${cell.bug.name}~${cell.candidate.key}~${cell.trial}`;
}

/** Shown once for each bug. With scripts on, it is also put beside each attempt's patch. */
export function bugPanel(bug: Bug, evidence: Evidence[], maxBytes: number): Html {
  const name = evidence.find(({ verdict }) => verdict)?.verdict?.proof;
  const fix = name && bug.proofs.document<StoredProof>(`${name}.json`)?.real_fix;
  const command = `bakeoff show ${bug.name}`;
  const ticket = `${bug.title}\n\n${bug.ticket}`.trim();
  const ticketBlock = excerpt(ticket, maxBytes / 2, command);
  return html`<section class="panel" id="~${bug.name}"><h3>${bug.name}</h3>
<div class="ticket"><h4>Ticket (${bug.ticketSource})</h4>${ticketBlock}</div>
<div class="fix"><h4>The real fix</h4>${diff(fix ?? '', maxBytes / 2, command)}</div></section>`;
}

export function cellPanel(evidence: Evidence, maxBytes: number): Html {
  const { cell, entry } = evidence;
  const trialFlag = cell.trial > 1 ? ` --trial ${cell.trial}` : '';
  const trialNote = cell.trial > 1 ? ` (trial ${cell.trial})` : '';
  const command = `bakeoff show ${cell.bug.name} ${cell.candidate.key}${trialFlag}`;
  const patch = String(entry.bytes(FILES.patch) ?? '');
  return html`<section class="panel" id="${anchorOf(evidence)}" data-bug="~${cell.bug.name}">
<h3>${cell.bug.name} × ${cell.candidate.key}${trialNote}: ${wordFor(evidence)}</h3><p>${attemptLines(evidence).join('. ')}</p>
<p class="ticket"><a href="#~${cell.bug.name}">The ticket and the real fix</a></p>
<div class="pair"><div><h4>The agent's patch</h4>${diff(patch, maxBytes / 2, command)}</div></div>
<h4>Tests</h4>${excerpt(testsOf(evidence).join('\n'), maxBytes / 5, command)}
<h4>Transcript</h4>${excerpt(transcriptText(entry), maxBytes / 4, command)}</section>`;
}

/** Marked up where that fits, and otherwise as text. */
function diff(patch: string, maxBytes: number, command: string): Html {
  const isShort = patch.length > 0 && patch.length < maxBytes / 4;
  const marked = isShort ? diffToHtml(patch, { drawFileList: false, matching: 'none' }) : '';
  const tight = marked.replace(/<svg[\s\S]*?<\/svg>/g, '').replace(/>\s*\n\s*</g, '><');
  return tight && Buffer.byteLength(tight) <= maxBytes
    ? new Html(tight)
    : excerpt(patch, maxBytes, command);
}

function excerpt(text: string, maxBytes: number, command: string): Html {
  if (!text) return html`<p>None.</p>`;
  for (let kept = Math.floor(maxBytes / 2); ; kept = Math.floor(kept / 2)) {
    const head = text.slice(0, kept);
    const tail = text.slice(text.length - kept);
    const cut = `${head}\n[cut: "${command}" has the rest]\n${tail}`;
    const block = html`<pre tabindex="0">${text.length <= 2 * kept ? text : cut}</pre>`;
    if (kept === 0 || Buffer.byteLength(block.text) <= maxBytes + 200) return block;
  }
}
