import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findListedModel } from '../../adapters/prices.ts';
import { findCapHolder } from '../../domain/attempt/caps.ts';
import { checkCap } from '../../domain/attempt/limits.ts';
import { readSpending } from '../../domain/attempt/spending.ts';
import { costOfSpending } from '../../domain/evidence/cost.ts';
import { GITHUB_MODEL, STARTER_MODELS } from '../../domain/mining/starter-candidates.ts';

/** $3 and $15 for a million tokens, and twice that for the input of a call of over 200,000. */
const TIERED = 'claude-sonnet-4-5';
const PRICE = { input: 1, output: 1 };

function readerOf(calls, cost = null) {
  const sum = (field) => calls.reduce((total, call) => total + call[field], 0);
  const usage = {
    input_tokens: sum('input'),
    cached_input_tokens: 0,
    cache_write_tokens: 0,
    output_tokens: sum('output'),
    cost_usd: cost,
  };
  return { estimatesCost: true, calls: () => calls, usage: () => usage };
}

const call = (model, input, more) => ({ model, input, read: 0, write: 0, output: 0, ...more });
const costOf = (reader, model, price) => costOfSpending(readSpending(reader, model), price);

test('each call is priced by itself, so many short ones are not one long one', () => {
  const short = call(TIERED, 150_000);
  assert.equal(costOf(readerOf([short, short]), TIERED).usd, 0.9);
  assert.equal(costOf(readerOf([call(TIERED, 300_000)]), TIERED).usd, 1.8);
  assert.equal(costOf(readerOf([call(TIERED, 300_000, { isSum: true })]), TIERED).usd, 0.9);
});

test('a call is priced as the model that answered, or else as the one that was asked for', () => {
  assert.equal(costOf(readerOf([call('claude-haiku-4-5', 1000)]), TIERED).usd, 0.001);
  assert.equal(costOf(readerOf([call(undefined, 1000)]), TIERED).usd, 0.003);
  assert.equal(costOf(readerOf([call('our-deployment', 1000)]), TIERED).usd, 0.003);
  assert.equal(costOf(readerOf([call(TIERED, 1000)]), `anthropic/${TIERED}`).usd, 0.003);
});

test("a local server's model does not get a provider's price", () => {
  const cost = costOf(readerOf([call('gpt-oss-20b', 1000)]), 'ollama/gpt-oss-20b');
  assert.deepEqual(cost, { usd: null, basis: 'unknown' });
});

test("a price overrides the list and a CLI's estimate, but not what was billed", () => {
  assert.equal(costOf(readerOf([call(TIERED, 1000)]), TIERED, PRICE).usd, 0.001);
  assert.equal(costOf(readerOf([call(TIERED, 1000)], 7), TIERED, PRICE).usd, 0.001);
  assert.deepEqual(costOf(readerOf([call(TIERED, 1000)], 7), TIERED), {
    usd: 7,
    basis: 'reported',
  });
  const billed = { ...readerOf([call(TIERED, 1000)], 7), estimatesCost: false };
  assert.equal(costOf(billed, TIERED, PRICE).usd, 7);
});

test('a stored attempt keeps its list price, and one that had none gets none', () => {
  const { usage } = readSpending(readerOf([call(TIERED, 1000)]), TIERED);
  assert.equal(costOfSpending({ usage, list_cost_usd: 42 }, undefined).usd, 42);
  assert.equal(costOfSpending({ usage }, undefined).usd, null);
});

for (const [agent, model, price, holder] of [
  ['claude-code', 'claude-sonnet-9', undefined, 'agent'],
  ['claude-code', 'opus[1m]', undefined, 'agent'],
  ['claude-code', TIERED, PRICE, 'bakeoff'],
  ['claude-code', 'deepseek-chat', undefined, 'bakeoff'],
  ['claude-code', 'house-model-2', undefined, 'timeout'],
  ['codex', 'gpt-5.5', undefined, 'bakeoff'],
  ['codex', 'gpt-99', undefined, 'timeout'],
  ['codex', 'gpt-99', PRICE, 'bakeoff'],
  ['gemini', undefined, undefined, 'timeout'],
]) {
  test(`the cap of ${agent} ${model}${price ? ' with a price' : ''} is held by ${holder}`, async () => {
    assert.equal(await findCapHolder({ agent, model, price, maxCostUsd: 1 }), holder);
  });
}

test('a cap is held by the list price', () => {
  const reader = readerOf([call(TIERED, 100_000)]);
  assert.equal(checkCap({ model: TIERED, maxCostUsd: 0.29 }, reader).kind, 'budget');
  assert.equal(checkCap({ model: TIERED, maxCostUsd: 0.31 }, reader), undefined);
});

test('a capped drive whose cost turns out to be unknown is ended', () => {
  const ending = checkCap({ model: 'local/mine', maxCostUsd: 1 }, readerOf([call('mine', 10)]));
  assert.deepEqual([ending.kind, ending.recurs], ['interrupted', true]);
  assert.match(ending.reason, /the price of mine is not known/);
});

test('the price list has every model that init writes', () => {
  for (const [maker, model] of Object.entries(STARTER_MODELS)) {
    assert.ok(findListedModel(model) && findListedModel(`${maker}/${model}`), model);
  }
  assert.ok(findListedModel(GITHUB_MODEL));
});
