import type { ModelCall, Usage } from './agent.ts';

const COUNTS = ['input', 'read', 'write', 'output'] as const;

type Count = (typeof COUNTS)[number];

export function sumOfCalls(calls: ModelCall[], cost: number | null): Usage {
  return {
    input_tokens: totalOf(calls, 'input') + totalOf(calls, 'read') + totalOf(calls, 'write'),
    cached_input_tokens: totalOf(calls, 'read'),
    cache_write_tokens: totalOf(calls, 'write'),
    output_tokens: totalOf(calls, 'output'),
    cost_usd: cost,
  };
}

/** Tokens are unknown, and not 0, for an agent that tells only its cost. */
export function usageOf(calls: ModelCall[], cost: number | null): Usage | undefined {
  if (calls.length > 0) return sumOfCalls(calls, cost);
  if (cost === null) return undefined;
  return { ...sumOfCalls([], cost), input_tokens: null, output_tokens: null };
}

/** What an agent's own total has beyond the calls that are known one by one, if anything. */
export function remainderOf(total: ModelCall, known: ModelCall[]): ModelCall[] {
  const rest = { ...total, isSum: true };
  for (const count of COUNTS)
    rest[count] = Math.max(0, (total[count] || 0) - totalOf(known, count));
  return COUNTS.some((count) => rest[count] > 0) ? [rest] : [];
}

function totalOf(calls: ModelCall[], count: Count): number {
  return calls.reduce((sum, call) => sum + (call[count] || 0), 0);
}
