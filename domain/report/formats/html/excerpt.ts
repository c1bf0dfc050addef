import { type Html, html } from './template.ts';

export interface Room {
  maxBytes: number;
  /** What prints the whole text. */
  command: string;
}

export const NONE = html`<p class="note">None.</p>`;

/** The text, or its start and its end. Those fill half the room at most, since markup needs some. */
export function excerpt(text: string, room: Room): Html {
  if (!text) return NONE;
  const share = text.length <= room.maxBytes ? 1 / 2 : 1 / 4;
  for (let kept = Math.floor(room.maxBytes * share); ; kept = Math.floor(kept / 2)) {
    const block = html`<pre tabindex="0">${keepEnds(text, kept, room)}</pre>`;
    if (kept === 0 || Buffer.byteLength(block.text) <= room.maxBytes + 200) return block;
  }
}

export function keepEnds(text: string, length: number, room: Room): string {
  if (text.length <= 2 * length) return text;
  const [head, tail] = [text.slice(0, length), text.slice(text.length - length)];
  return `${head}\n${cutNote(room)}\n${tail}`;
}

export function cutNote({ command }: Room): string {
  return `[cut: "${command}" has the rest]`;
}
