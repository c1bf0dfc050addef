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

/** For an agent that tells only its total. A count that lacks a part cannot be priced. */
export function callsOfUsage(usage: Usage | undefined, model?: string): ModelCall[] {
  if (!usage || usage.input_tokens === null || usage.output_tokens === null) return [];
  const { cached_input_tokens: read, cache_write_tokens: write, output_tokens: output } = usage;
  const input = Math.max(0, usage.input_tokens - read - write);
  return [{ model, isSum: true, input, read, write, output }];
}

/** What an agent's own total has beyond the calls that are known one by one, if anything. */
export function remainderOf(total: ModelCall, known: ModelCall[]): ModelCall[] {
  const rest = { ...total, isSum: true };
  for (const count of COUNTS)
    rest[count] = Math.max(0, (total[count] || 0) - totalOf(known, count));
  return COUNTS.some((count) => rest[count] > 0) ? [rest] : [];
}

/** An agent's total for one model, and those of its calls that are known one by one. */
export interface Share {
  total: ModelCall;
  calls: ModelCall[];
}

/**
 * Gives each call to the total that holds it. One of the two may name the model that was asked for,
 * and the other the one that replied, so where the names differ the counts decide.
 */
export function shareOut(calls: ModelCall[], totals: ModelCall[]): Share[] {
  const shares = totals
    .toSorted((one, other) => other.output - one.output)
    .map((total) => ({ total, left: { ...total }, calls: [] as ModelCall[] }));
  const isNamed = (call: ModelCall): boolean => totals.some((total) => sharesName(call, total));
  for (const call of [...calls.filter(isNamed), ...calls.filter((one) => !isNamed(one))]) {
    const roomy = shares.filter(({ left }) => COUNTS.every((count) => left[count] >= call[count]));
    const choices = roomy.length > 0 ? roomy : shares;
    const share =
      choices.find(({ total }) => sharesName(call, total)) ??
      choices.find((one) => one.calls.every(({ model }) => model === call.model)) ??
      choices[0];
    if (!share) break;
    share.calls.push(call);
    for (const count of COUNTS) share.left[count] -= call[count];
  }
  return shares;
}

/** A reply may add a date to the name, and Claude Code the size of the context, as in "[1m]". */
function sharesName(call: ModelCall, total: ModelCall): boolean {
  const bare = ({ model = '' }: ModelCall): string => model.replace(/-\d{8}|\[.*\]/g, '');
  return bare(call) === bare(total);
}

function totalOf(calls: ModelCall[], count: Count): number {
  return calls.reduce((sum, call) => sum + (call[count] || 0), 0);
}
