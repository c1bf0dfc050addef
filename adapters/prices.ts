// What the makers charge, from the list that @pydantic/genai-prices ships. It uses no network. The
// list is large, so import this file only when a price is needed.

import { calcPrice, findProvider, type PriceCalculationResult } from '@pydantic/genai-prices';

export interface Tokens {
  /** Without the cache's. */
  input: number;
  read: number;
  write: number;
  output: number;
}

const NO_TOKENS: Tokens = { input: 0, read: 0, write: 0, output: 0 };

/** The list's own name for a model, if it has the model. */
export function findListedModel(model: string): string | undefined {
  return calculate(model, NO_TOKENS)?.model.id;
}

/** Whether the name is one that a known maker would give, even if the list lacks that model. */
export function isMakersName(model: string): boolean {
  return findProvider({ modelId: model.slice(model.lastIndexOf('/') + 1) }) !== undefined;
}

/** In USD. A long call may be charged at a higher rate, and a sum of calls is not a long call. */
export function priceCall(model: string, tokens: Tokens & { isSum?: boolean }): number | undefined {
  if (!tokens.isSum) return calculate(model, tokens)?.total_price;
  if (!findListedModel(model)) return undefined;
  const rateOf = (kind: string): number => priceCall(model, { ...NO_TOKENS, [kind]: 1 }) ?? 0;
  const kinds = Object.keys(NO_TOKENS) as (keyof Tokens)[];
  return kinds.reduce((sum, kind) => sum + tokens[kind] * rateOf(kind), 0);
}

/** `provider/model` is looked up with that provider alone, so a local server's model has no price. */
function calculate(model: string, { input, read, write, output }: Tokens): PriceCalculationResult {
  const slash = model.indexOf('/');
  const provider = slash < 0 ? undefined : findProvider({ providerId: model.slice(0, slash) });
  if (slash >= 0 && !provider) return null;
  const usage = {
    input_tokens: input + read + write,
    cache_read_tokens: read,
    cache_write_tokens: write,
    output_tokens: output,
  };
  try {
    return calcPrice(usage, model.slice(slash + 1), { provider });
  } catch {
    // It refuses counts that cannot be, such as negative ones. That must not end a paid drive.
    return null;
  }
}
