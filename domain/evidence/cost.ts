import type { Usage } from '../../adapters/agents/agent.ts';
import type { Price } from '../../manifest/types.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Attempt, Spending } from './documents.ts';
import { commandDigest } from './drive-key.ts';

export interface Cost {
  /** Null is unknown, which is never the same as nothing. */
  usd: number | null;
  basis: 'reported' | 'computed' | 'unknown' | 'free';
}

/** A `price` overrides any list price, and not what an agent says that it was billed. */
export function costOfSpending(spending: Spending, price: Price | undefined): Cost {
  const reported = spending.usage?.cost_usd ?? null;
  const isBilled = reported !== null && spending.list_cost_usd === undefined;
  const priced = isBilled ? undefined : applyPrice(spending.usage, price);
  if (priced === undefined && reported !== null)
    return { usd: roundUsd(reported), basis: 'reported' };
  const usd = priced ?? spending.list_cost_usd;
  return usd === undefined ? { usd: null, basis: 'unknown' } : { usd, basis: 'computed' };
}

function applyPrice(usage: Usage | null, price: Price | undefined): number | undefined {
  if (!usage || !price || usage.input_tokens === null || usage.output_tokens === null)
    return undefined;
  const cached = usage.cached_input_tokens + usage.cache_write_tokens;
  const millionths =
    Math.max(0, usage.input_tokens - cached) * price.input +
    usage.cached_input_tokens * (price.cached_input ?? price.input) +
    usage.cache_write_tokens * (price.cache_write ?? price.input) +
    usage.output_tokens * price.output;
  return roundUsd(millionths / 1e6);
}

export function costOf(attempt: Attempt, candidate: Candidate): Cost {
  const cost = costOfSpending(attempt, priceOf(attempt, candidate));
  const calledNoModel = attempt.origin === 'control' || attempt.ended === 'pending';
  return calledNoModel && cost.usd === null ? { usd: 0, basis: 'free' } : cost;
}

/** A price may be added or corrected later, but says nothing of another model's attempts. */
function priceOf({ key: { inputs }, price }: Attempt, candidate: Candidate): Price | undefined {
  const { model, profile } = candidate;
  if (inputs.model !== model || inputs.profile !== profile) return price;
  // Where no model is named, another command may call another one.
  const mayDiffer = model === undefined && inputs.command !== commandDigest(candidate);
  return mayDiffer ? (price ?? candidate.price) : (candidate.price ?? price);
}

export function tokensOf(usage: Usage | null | undefined): number | null {
  if (!usage || (usage.input_tokens === null && usage.output_tokens === null)) return null;
  return (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
}

export function roundUsd(usd: number): number {
  return Number(usd.toFixed(8));
}

export function formatUsd(usd: number | null): string {
  if (usd === null) return 'unknown';
  const digits = usd > 0 && usd < 0.1 ? usd.toFixed(4).replace(/0{1,2}$/, '') : usd.toFixed(2);
  return `$${digits}`;
}
