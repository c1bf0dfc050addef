import { type Html, html, type Part } from './template.ts';

export interface Room {
  maxBytes: number;
  /** What prints the whole text. */
  command: string;
}

/** The text, or as much of its start and its end as fits. */
export function excerpt(text: string, room: Room, markUp = (kept: string): Part => kept): Html {
  if (!text) return html`<p>None.</p>`;
  for (let kept = Math.floor(room.maxBytes / 2); ; kept = Math.floor(kept / 2)) {
    const head = text.slice(0, kept);
    const tail = text.slice(text.length - kept);
    const cut = `${head}\n[cut: "${room.command}" has the rest]\n${tail}`;
    const block = html`<pre tabindex="0">${markUp(text.length <= 2 * kept ? text : cut)}</pre>`;
    if (kept === 0 || Buffer.byteLength(block.text) <= room.maxBytes + 200) return block;
  }
}

export function patchExcerpt(patch: string, room: Room): Html {
  const withoutHeaders = patch.replace(/^(?:index .*\n)?--- .*\n\+\+\+ .*\n(?=@@)/gm, '');
  return excerpt(withoutHeaders, room, (kept) => kept.split(/(?<=\n)/).map(patchLine));
}

function patchLine(line: string): Part {
  if (line.startsWith('+')) return html`<ins>${line.trimEnd()}</ins>\n`;
  if (line.startsWith('-')) return html`<del>${line.trimEnd()}</del>\n`;
  return line.startsWith('diff --git ') ? html`<b>${line}</b>` : line;
}
