import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChunkJoiner } from '../../adapters/agents/acp/reader.ts';
import { follow } from '../rig/agents.ts';

const update = (sessionUpdate, rest) => ({
  method: 'session/update',
  params: { update: { sessionUpdate, ...rest } },
});
const said = (text) => update('agent_message_chunk', { content: { type: 'text', text } });
const stopped = (stopReason, usage = null) => ({ id: 2, result: { stopReason, usage } });
const FAULT = { id: 2, error: { code: 500, message: 'Overloaded' } };

const ENDINGS = {
  'a turn that ends': [[said('Done'), stopped('end_turn')], 'finished'],
  'a refusal': [[said('No'), stopped('refusal')], 'finished'],
  'a turn with no word of the model': [[stopped('end_turn')], 'blocked'],
  'an error before the model spoke': [[FAULT], 'blocked'],
  'an error after it spoke': [[said('Looking'), FAULT], 'interrupted'],
  'a crash': [[said('Looking')], 'interrupted'],
  'a cancelled turn': [[said('Looking'), stopped('cancelled')], 'interrupted'],
};

for (const [name, [lines, kind]] of Object.entries(ENDINGS)) {
  test(`ACP: ${name} is ${kind}`, () => assert.equal(follow('acp', lines).ending(null).kind, kind));
}

test('ACP: cached tokens count once, whether or not the input includes them', () => {
  const tokens = { outputTokens: 5, cachedReadTokens: 90, totalTokens: 105 };
  for (const inputTokens of [10, 100]) {
    const { usage } = follow('acp', [stopped('end_turn', { ...tokens, inputTokens })]);
    assert.deepEqual([usage.input_tokens, usage.cached_input_tokens], [100, 90]);
  }
});

test('ACP: thoughts count once, whether or not the output includes them', () => {
  const usageOf = (tokens) =>
    follow('acp', [stopped('end_turn', { inputTokens: 1000, thoughtTokens: 300, ...tokens })])
      .usage;
  const inside = usageOf({ outputTokens: 350, totalTokens: 1350 });
  const apart = usageOf({ outputTokens: 50, cachedReadTokens: 200, totalTokens: 1350 });
  assert.deepEqual(
    [inside.output_tokens, apart.output_tokens, apart.input_tokens],
    [350, 350, 1000],
  );
});

test('ACP: a cost is known while the agent works, and only in dollars', () => {
  const spent = (currency) =>
    follow('acp', [update('usage_update', { cost: { amount: 2, currency } })]).usage;
  assert.deepEqual(
    [spent('USD').cost_usd, spent('USD').input_tokens, spent('EUR')],
    [2, null, undefined],
  );
});

test('ACP: the chunks of a message are stored as one, so that a secret is whole', () => {
  const joiner = new ChunkJoiner();
  const lines = [said('sec'), said('ret'), stopped('end_turn')].flatMap((line) =>
    joiner.add(JSON.stringify(line)),
  );
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)),
    [said('secret'), stopped('end_turn')],
  );
});
