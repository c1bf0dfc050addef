import type { Ending } from './agent.ts';

/**
 * Why any agent may stop. What the model did, or ran into by its own choices, is `finished` and is
 * scored. A fault of the provider or the agent's program is `interrupted`, and counts in no rate.
 */
const ENDINGS = {
  done: { kind: 'finished', reason: 'the agent finished' },
  'turn-limit': { kind: 'finished', reason: 'reached its limit of turns' },
  'output-limit': { kind: 'finished', reason: "reached the model's limit of output" },
  'context-overflow': { kind: 'finished', reason: "filled the model's context" },
  refusal: { kind: 'finished', reason: 'the model refused' },
  'unusable-reply': { kind: 'finished', reason: "the model's reply was of no use" },
  loop: { kind: 'finished', reason: 'the model repeated itself' },
  'cost-cap': { kind: 'budget', reason: 'reached its cap' },
  fault: { kind: 'interrupted', reason: 'the provider or the agent failed' },
} satisfies Record<string, Ending>;

export type Stop = keyof typeof ENDINGS;

const LONGEST_DETAIL = 300;

/** A fault is told in the agent's own words. */
export function endingOf(stop: Stop, detail?: string): Ending {
  if (stop !== 'fault' || !detail) return ENDINGS[stop];
  return { ...ENDINGS.fault, reason: detail.slice(0, LONGEST_DETAIL) };
}

/** These are replies of the model, even where they hold no word and no token was counted. */
export function isReply(stop: Stop): boolean {
  return ['output-limit', 'refusal', 'unusable-reply', 'loop'].includes(stop);
}

/**
 * The errors that the model brings about. Providers give most of them the status of any bad request,
 * and CLIs pass on only the text. So these are their words.
 */
const ERRORS: [Stop, RegExp][] = [
  ['context-overflow', /(prompt|input) is too long|input token count.* exceeds the maximum/i],
  ['context-overflow', /context_(length|window)_exceeded|maximum (context|prompt) length/i],
  ['context-overflow', /(exceed\w*|greater than) (\S+ ){0,3}context (window|length|size|limit)/i],
  ['context-overflow', /ran out of room in the model's context|reached its context window limit/i],
  ['output-limit', /reason: max_output_tokens|exceeded the \d+ output token maximum/i],
  ['refusal', /reason: content_filter|content management policy|anthropic\.com\/legal\/aup/i],
  ['refusal', /flagged (as potentially violating|for possible \w+ risk)/i],
];

/** Any other error is a fault. */
export function stopForError(message: string): Stop {
  return ERRORS.find(([, words]) => words.test(message))?.[0] ?? 'fault';
}
