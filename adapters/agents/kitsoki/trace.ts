import { parseJsonLine } from '../../text/lines.ts';
import type { TranscriptEvent, Usage } from '../agent.ts';

export interface TraceEvent {
  kind?: string;
  state_path?: string;
  payload?: {
    type?: string;
    error?: string;
    text?: string;
    meta?: { cost_usd?: number; usage?: Record<string, number | undefined> };
  };
}

export function eventsIn(trace: string): TraceEvent[] {
  return trace.split('\n').flatMap((line) => parseJsonLine<TraceEvent>(line) ?? []);
}

/** The stream also tells of processes that start and fail, which is not the model speaking. */
export function hasWorked(events: TraceEvent[]): boolean {
  const isSpeech = ({ kind, payload }: TraceEvent): boolean =>
    kind === 'agent.stream' &&
    Boolean(payload?.text) &&
    !/process|error|fail/.test(payload?.type ?? '');
  return events.some((event) => isSpeech(event) || event.kind === 'agent.call.complete');
}

/** A trace with no cost is a subscription's: unknown, and not free. */
export function usageIn(events: TraceEvent[]): Usage | undefined {
  const metas = events
    .flatMap(({ payload }) => payload?.meta ?? [])
    .filter((meta) => meta.usage || meta.cost_usd);
  if (metas.length === 0) return undefined;
  const total = (field: string): number =>
    metas.reduce((sum, { usage }) => sum + (usage?.[field] ?? 0), 0);
  // Claude counts cached input apart from the rest, and Codex as a part of it.
  const [read, written] = [total('cache_read_input_tokens'), total('cache_creation_input_tokens')];
  return {
    input_tokens: total('input_tokens') + read + written,
    cached_input_tokens: read + total('cached_input_tokens'),
    cache_write_tokens: written,
    output_tokens: total('output_tokens'),
    cost_usd: metas.reduce((sum, { cost_usd = 0 }) => sum + cost_usd, 0) || null,
  };
}

export function transcriptOf({ kind, state_path, payload }: TraceEvent): TranscriptEvent[] {
  if (payload?.error) return [{ type: 'error', text: String(payload.error) }];
  if (kind === 'agent.call.start') return [{ type: 'tool', name: 'agent', text: state_path ?? '' }];
  return kind === 'agent.stream' && payload?.text ? [{ type: 'message', text: payload.text }] : [];
}
