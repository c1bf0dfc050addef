import { findAgent } from '../../adapters/agents/index.ts';
import type { Candidate } from '../bench/candidates.ts';
import { memoize } from '../bench/maps.ts';

export type CapHolder = 'agent' | 'bakeoff' | 'timeout';

/** Claude Code guesses the price of any model but its maker's, which it also knows by one word. */
const CLAUDE_MODEL = /claude|^[a-z]*(\[.*\])?$/;

/** What holds a drive to its cap, by the model's true price. With `timeout`, nothing does. */
export const findCapHolder = memoize(async (candidate: Candidate): Promise<CapHolder> => {
  const { agent, model = '', maxCostUsd, price } = candidate;
  const metering = findAgent(agent)?.metering;
  if (maxCostUsd === undefined || !metering) return 'timeout';
  if (price || metering === 'cost') return 'bakeoff';
  if (metering === 'own' && CLAUDE_MODEL.test(model)) return 'agent';
  const { findListedModel } = await import('../../adapters/prices.ts');
  return findListedModel(model) ? 'bakeoff' : 'timeout';
});

/** For a candidate whose drives only the timeout limits: why, and the remedy. */
export function describeMissingCap({ key, model, maxCostUsd }: Candidate): string {
  if (maxCostUsd === undefined) return `${key}, which has no cap. Give it a max_cost_usd.`;
  const remedy = 'Give it a price, or name its model in full.';
  return `${key}, since the price of ${model ?? 'its model'} is not known. ${remedy}`;
}
