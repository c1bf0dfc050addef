import type { TranscriptEvent } from '../../adapters/agents/agent.ts';
import { parseJsonLine } from '../../adapters/text/lines.ts';
import { readEnds } from '../../cache/files.ts';
import type { Entry } from '../../cache/ledger.ts';
import { FILES } from './documents.ts';

export function readTranscript(entry: Entry): TranscriptEvent[] {
  return eventsIn(bytesOf(entry));
}

/** An attempt's transcript so far, as text. */
export function transcriptText(entry: Entry): string {
  return textIn(bytesOf(entry));
}

/**
 * As `transcriptText`, but only the first and the last `length` characters are sure to be there.
 * Most of a long transcript is then never read.
 */
export function transcriptEnds(entry: Entry, length: number): string {
  for (let size = 3 * Math.ceil(length + 1); ; size *= 4) {
    const ends = (readEnds(entry.pathOf(FILES.transcript), size) ?? []).map(textIn);
    if (ends.length < 2 || ends.every((text) => text.length >= length)) return ends.join('\n');
  }
}

function bytesOf(entry: Entry): Buffer {
  return entry.bytes(FILES.transcript) ?? Buffer.alloc(0);
}

/** A line that is cut off is left out. */
function eventsIn(bytes: Buffer): TranscriptEvent[] {
  const lines = bytes.toString().split('\n');
  return lines.map(parseJsonLine<TranscriptEvent>).filter((event) => event !== undefined);
}

function textIn(bytes: Buffer): string {
  const shown = eventsIn(bytes).filter((event) => event.type !== 'usage');
  return shown.map(textOf).join('\n');
}

function textOf(event: Exclude<TranscriptEvent, { type: 'usage' }>): string {
  if (event.type === 'tool') return `→ ${event.name} ${event.text}`;
  return event.type === 'error' ? `! ${event.text}` : event.text;
}
