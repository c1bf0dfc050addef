import { parseJsonLine } from '../../text/lines.ts';

/** Codex logs each event of a reply, and nowhere else does it keep the model that the reply names. */
const LOG_LINE = /^\S+ +(?:TRACE|DEBUG) .*?codex_api::sse::responses: (?:SSE event: (.*))?/;

export interface LoggedReply {
  id?: string;
  model?: string;
  usage?: {
    input_tokens: number;
    input_tokens_details?: { cached_tokens?: number };
    output_tokens: number;
  } | null;
}

/** The reply that a line of the log tells of, or an empty one. Undefined for any other line. */
export function loggedReply(line: string): LoggedReply | undefined {
  const match = line.match(LOG_LINE);
  if (!match) return undefined;
  const event = parseJsonLine<{ response?: LoggedReply }>(match[1] ?? '');
  const { id, model, usage } = event?.response ?? {};
  return { id, model, usage };
}

/** The events hold each message in pieces, and the prompt. Those are not kept. */
export function filterReplyLog(line: string): string[] {
  const response = loggedReply(line);
  if (!response) return [line];
  if (!response.id) return [];
  return [line.replace(/(?<=SSE event: ).*/, () => JSON.stringify({ response }))];
}
