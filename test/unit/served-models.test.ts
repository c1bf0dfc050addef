import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findSwap, isOtherModel, listServedModels } from '../../domain/attempt/served-models.ts';

const SAME = [
  ['claude-sonnet-4-5', 'claude-sonnet-4-5-20250929'],
  ['claude-sonnet-4-0', 'claude-sonnet-4-20250514'],
  ['claude-sonnet-4-6[1m]', 'claude-sonnet-4-6'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'claude-sonnet-4-5-20250929'],
  ['claude-opus-4-1@20250805', 'claude-opus-4-1-20250805'],
  ['openrouter/anthropic/claude-sonnet-4.6', 'anthropic/claude-4.6-sonnet'],
  ['anthropic/claude-sonnet-4-6#high', 'claude-sonnet-4-6'],
  ['sonnet', 'claude-sonnet-5-5'],
  ['opusplan', 'claude-sonnet-5-5'],
  ['auto', 'gemini-3.5-flash'],
  ['gpt-5.5', 'gpt-5.5-2026-04-23'],
  ['gemini-2.5-flash-preview-05-20', 'gemini-2.5-flash'],
  ['gemini-2.0-flash', 'gemini-2.0-flash-001'],
  ['gemini-3.1-pro-preview', 'gemini-3.1-pro-preview-customtools'],
  ['gemini-flash-latest', 'gemini-3.5-flash'],
  ['prod-gpt4', 'gpt-4o-2024-05-13'],
  ['local/gpt-oss:20b', 'gpt-oss-20b-mxfp4.gguf'],
  ['local/qwen3-coder', 'Qwen3-Coder-30B-A3B-Instruct-Q4_K_M.gguf'],
];

const OTHER = [
  ['claude-opus-4-1', 'claude-opus-5-5'],
  ['claude-sonnet-5', 'claude-sonnet-5-5'],
  ['claude-sonnet-5-5', 'claude-haiku-5-5'],
  ['claude-sonnet-4-6', 'glm-4.6'],
  ['anthropic/claude-sonnet-4-6', 'some-cheaper-model'],
  ['opus', 'claude-sonnet-5-5'],
  ['pro', 'gemini-3.5-flash'],
  ['gpt-5', 'gpt-5-mini-2025-08-07'],
  ['gpt-6.2-sol', 'gpt-6.2-luna'],
  ['gemini-2.5-pro', 'gemini-2.5-flash'],
  ['gemini-2.5-flash', 'gemini-2.5-flash-lite'],
];

for (const [pairs, isOther] of [
  [SAME, false],
  [OTHER, true],
]) {
  for (const [wanted, served] of pairs) {
    test(`${served} is ${isOther ? 'not ' : ''}${wanted}`, async () => {
      assert.equal(await isOtherModel(wanted, served), isOther);
    });
  }
}

const call = (model, output, aside) => ({ model, output, aside, input: 1, read: 0, write: 0 });

test('a swap is another model that wrote most of the main conversation', async () => {
  const [own, other] = ['claude-opus-5-5', 'claude-haiku-5-5'];
  assert.equal(await findSwap(own, [call(own, 10), call(other, 6), call(other, 6)]), other);
  assert.equal(await findSwap(own, [call(own, 10), call(other, 9)]), undefined);
  assert.equal(await findSwap(own, [call(own, 10), call(other, 900, true)]), undefined);
  assert.equal(await findSwap(own, []), undefined);
});

test('models are listed by what they wrote', () => {
  const calls = [call('a', 5), call('b', 4), call(undefined, 99), call('b', 4)];
  assert.deepEqual(listServedModels(calls), ['b', 'a']);
});
