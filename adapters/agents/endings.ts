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

/** How Anthropic, OpenAI, Google, Bedrock, vLLM, llama.cpp and LM Studio say it. */
const CONTEXT_OVERFLOW = new RegExp(
  [
    '(prompt|input) is too long',
    'context_(length|window)_exceeded',
    'maximum (context|prompt) length',
    'exceed\\w* (\\S+ ){0,3}context (window|length|size|limit)',
    'greater than the context length',
    'input token count.* exceeds the maximum',
  ].join('|'),
  'i',
);

/** A provider's error is a fault, unless the model brought it about by filling its context. */
export function stopForError(message: string): Stop {
  return CONTEXT_OVERFLOW.test(message) ? 'context-overflow' : 'fault';
}
