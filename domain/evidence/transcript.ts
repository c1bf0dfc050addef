import type { TranscriptEvent } from '../../adapters/agents/agent.ts';
import { parseJsonLine } from '../../adapters/lines.ts';
import type { Entry } from '../../cache/ledger.ts';
import { FILES } from './documents.ts';

export function readTranscript(entry: Entry): TranscriptEvent[] {
  const lines = (entry.bytes(FILES.transcript) ?? '').toString().split('\n');
  return lines.flatMap((line) => parseJsonLine<TranscriptEvent>(line) ?? []);
}

/** An attempt's transcript so far, as text. */
export function transcriptText(entry: Entry): string {
  return readTranscript(entry).flatMap(textOf).join('\n');
}

function textOf(event: TranscriptEvent): string[] {
  if (event.type === 'usage') return [];
  if (event.type === 'tool') return [`→ ${event.name} ${event.text}`];
  return [event.type === 'error' ? `! ${event.text}` : event.text];
}
