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
