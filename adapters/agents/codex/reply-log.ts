import { parseJsonLine } from '../../text/lines.ts';

/** Codex logs each event of a reply, and nowhere else does it keep the model that the reply names. */
const LOG_LINE = /^\S+ +(?:TRACE|DEBUG) .*?codex_api::sse::responses: (?:SSE event: (.*))?/;

interface ReplyEvent {
  response?: { id?: string; model?: string };
}

/** The reply that a line of the log tells of, or an empty one. Undefined for any other line. */
export function loggedReply(line: string): ReplyEvent['response'] {
  const match = line.match(LOG_LINE);
  if (!match) return undefined;
  const { id, model } = parseJsonLine<ReplyEvent>(match[1] ?? '')?.response ?? {};
  return id && model ? { id, model } : {};
}

/** The events hold each message in pieces, and the prompt. Only a reply's id and model are kept. */
export function filterReplyLog(line: string): string[] {
  const response = loggedReply(line);
  if (!response) return [line];
  if (!response.id) return [];
  return [line.replace(/(?<=SSE event: ).*/, () => JSON.stringify({ response }))];
}
