import type { ModelCall, Reader } from '../../adapters/agents/agent.ts';
import { priceCall } from '../../adapters/prices.ts';
import { roundUsd } from '../evidence/cost.ts';
import type { Spending } from '../evidence/documents.ts';
import { listServedModels } from './served-models.ts';

/** What a run has used so far. `model` is its candidate's. */
export function readSpending(reader: Reader, model: string | undefined): Spending {
  const usage = reader.usage();
  if (!usage) return { usage: null };
  const calls = reader.calls?.() ?? [];
  const served = listServedModels(calls);
  const estimate = reader.estimatesCost ? usage.cost_usd : undefined;
  const listCost = usage.cost_usd === null ? priceCalls(calls, model) : estimate;
  return {
    usage,
    ...(served.length > 0 && { served_models: served }),
    ...(typeof listCost === 'number' && { list_cost_usd: roundUsd(listCost) }),
  };
}

function priceCalls(calls: ModelCall[], model = ''): number | undefined {
  if (calls.length === 0) return undefined;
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
