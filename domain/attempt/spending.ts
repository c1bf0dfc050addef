import type { ModelCall, Reader, Usage } from '../../adapters/agents/agent.ts';
import { priceCall } from '../../adapters/prices.ts';
import { roundUsd, uncachedInputOf } from '../evidence/cost.ts';
import type { Spending } from '../evidence/documents.ts';
import { listServedModels } from './served-models.ts';

/** What a run has used so far. `model` is its candidate's. */
export function readSpending(reader: Reader, model: string | undefined): Spending {
  const usage = reader.usage();
  if (!usage) return { usage: null };
  const calls = reader.calls?.() ?? [];
  const served = listServedModels(calls);
  const listCost =
    served.length > 0 ? (usage.cost_usd ?? priceCalls(calls, model)) : priceTotals(usage, model);
  return {
    usage,
    ...(served.length > 0 && { served_models: served }),
    ...(listCost !== undefined && { list_cost_usd: roundUsd(listCost) }),
  };
}

function priceCalls(calls: ModelCall[], model = ''): number | undefined {
  const provider = model.slice(0, model.indexOf('/') + 1);
  let total = 0;
  for (const call of calls) {
    const asServed = call.model ? priceCall(provider + call.model, call) : undefined;
    // A gateway may answer under a name of its own.
    const cost = asServed ?? priceCall(model, call);
    if (cost === undefined) return undefined;
    total += cost;
  }
  return total;
}

/** For an agent that tells only its totals. A cost that it tells is taken as what was billed. */
function priceTotals(usage: Usage, model: string | undefined): number | undefined {
  const { input_tokens: input, output_tokens: output } = usage;
  if (!model || usage.cost_usd !== null || input === null || output === null) return undefined;
  return priceCall(model, {
    isSum: true,
    input: uncachedInputOf(usage),
    read: usage.cached_input_tokens,
    write: usage.cache_write_tokens,
    output,
  });
}
