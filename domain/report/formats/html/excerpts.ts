import { type Html, html, type Part } from './template.ts';

export interface Room {
  maxBytes: number;
  /** What prints the whole text. */
  command: string;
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

export function patchExcerpt(patch: string, room: Room): Html {
  const withoutHeaders = patch.replace(/^(?:index .*\n)?--- .*\n\+\+\+ .*\n(?=@@)/gm, '');
  return excerpt(withoutHeaders, room, (kept) => kept.split(/(?<=\n)/).map(patchLine));
}

function patchLine(line: string): Part {
  if (line.startsWith('+')) return html`<ins>${line.trimEnd()}</ins>\n`;
  if (line.startsWith('-')) return html`<del>${line.trimEnd()}</del>\n`;
  return line.startsWith('diff --git ') ? html`<b>${line}</b>` : line;
}
