import type { Flag } from '../../../evidence/documents.ts';
import { cutNote, keepEnds, NONE, type Room } from './excerpt.ts';
import { type PatchLine, patchLinesOf } from './patch-lines.ts';
import { type Html, html } from './template.ts';

/** How many lines are kept on each side of a flagged one. */
const CONTEXT = 2;

/** A longer line, as of a minified file, keeps only its ends. */
const MAX_LINE_LENGTH = 1000;

/** A patch with numbered lines. If it is too long, its ends and its flagged lines are kept. */
export function patchView(patch: string, flags: Flag[], room: Room): Html {
  if (!patch) return NONE;
  const lines = patchLinesOf(patch, flags);
  const kept = keptLines(lines, room);
  const shown = lines.map((line, index) => {
    if (kept.has(line)) return lineView(line, room);
    const previous = lines[index - 1];
    return (!previous || kept.has(previous)) && html`<span class="cut">${cutNote(room)}</span>`;
  });
  return html`<pre class="patch" tabindex="0">${shown}</pre>`;
}

function keptLines(lines: PatchLine[], room: Room): Set<PatchLine> {
  const flagged = new Set<PatchLine>();
  let file: PatchLine[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind === 'file') file = [line];
    if (line.flags.length === 0) continue;
    const around = lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    for (const one of [...file, ...around]) flagged.add(one);
  }
  const ends = [lines, lines.toReversed()].flatMap((side) => fillingHalf(side, room));
  return new Set([...flagged, ...ends]);
}

function fillingHalf(lines: PatchLine[], room: Room): PatchLine[] {
  let bytes = 0;
  const count = lines.findIndex((line) => {
    bytes += Buffer.byteLength(lineView(line, room).text);
    return bytes > room.maxBytes / 2;
  });
  return count < 0 ? lines : lines.slice(0, count);
}

function lineView(line: PatchLine, room: Room): Html {
  const view = plainLineView(line, keepEnds(line.text, MAX_LINE_LENGTH / 2, room));
  if (line.flags.length === 0) return view;
  const kinds = line.flags.map(({ kind }) => kind).join(', ');
  return html`<mark>${view}<small>⚑ ${kinds}</small></mark>`;
}

function plainLineView({ kind, number }: PatchLine, text: string): Html {
  if (kind === 'file') return html`<b>${text}</b>`;
  if (kind === 'removed') return html`<del>${text}</del>`;
  if (kind === 'other') return html`<span class="note">${text}</span>`;
  const numbered = number > 0 && html` data-n="${number}"`;
  return kind === 'added'
    ? html`<ins${numbered}>${text}</ins>`
    : html`<span${numbered}>${text}</span>`;
}
