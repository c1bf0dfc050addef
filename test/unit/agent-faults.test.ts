import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { endingOf } from '../../adapters/agents/endings.ts';
import { agentNamed } from '../../adapters/agents/index.ts';
import { commandOf, follow } from '../rig/agents.ts';

test('codex runs commands in a shell that keeps PATH', async () => {
  assert.match((await commandOf('codex')).script, /-c allow_login_shell=false/);
});

test("opencode's transcript has the error of a tool that failed", () => {
  const state = { status: 'error', input: {}, error: 'ripgrep is missing' };
  const { transcript } = follow('opencode', [{ type: 'tool_use', part: { tool: 'grep', state } }]);
  assert.deepEqual(transcript.at(-1), { type: 'error', text: 'ripgrep is missing' });
});

describe('gemini, when a reply is of no use', () => {
  const stats = { total_tokens: 1000, input_tokens: 1000, cached: 0 };
  const endingOn = (message) => {
    const error = { type: 'error', severity: 'error', message };
    return follow('gemini', [error, { type: 'result', status: 'error', stats }]).ending(0);
  };

  for (const [message, stop] of [
    ['Model stream ended with malformed function call.', 'unusable-reply'],
    ['Model stream ended with unexpected tool call.', 'unusable-reply'],
    ['Model response was truncated because it exceeded the token limit.', 'output-limit'],
    ['The model returned reasoning thoughts but no final response text.', 'unusable-reply'],
    ['The model response was blocked due to recitation/copyright filters.', 'refusal'],
  ]) {
    test(`it is scored after "${message}"`, () => {
      assert.deepEqual(endingOn(message), endingOf(stop));
    });
  }
  test("a stream that breaks off is the provider's fault", () => {
    const reason = 'Model stream ended without a finish reason.';
    assert.deepEqual(endingOn(reason), { kind: 'blocked', reason });
  });
});

describe("gemini's effort", () => {
  async function thinkingOf(model, effort) {
    const { home } = await commandOf('gemini', { model, effort });
    const { modelConfigs } = JSON.parse(readFileSync(`${home}/.gemini/settings.json`, 'utf8'));
    return modelConfigs.customOverrides.map(({ match, modelConfig }) => [
      match.model,
      modelConfig.generateContentConfig.thinkingConfig,
    ]);
  }

  test('is a level for Gemini 3, and a budget for Gemini 2.5, whatever name chose it', async () => {
    assert.deepEqual(await thinkingOf('pro', 'low'), [
      ['chat-base-2.5', { thinkingBudget: 1024 }],
      ['chat-base-3', { thinkingLevel: 'LOW' }],
    ]);
  });
  test('is only a level for a Gemini 3 model', async () => {
    assert.deepEqual(await thinkingOf('gemini-3.1-pro-preview', 'low'), [
      ['gemini-3.1-pro-preview', { thinkingLevel: 'LOW' }],
    ]);
  });
  test('cannot be a number for Gemini 3', async () => {
    const { problems } = await agentNamed('gemini').needs({ model: 'gemini-3-pro', effort: '99' });
    assert.match(problems[0], /no effort "99"/);
  });
});

describe('a command agent that a signal ends', () => {
  const kindOf = (code, changedFiles) => follow('command', []).ending(code, changedFiles).kind;

  for (const code of [null, 129, 130, 137, 143]) {
    test(`is interrupted, with exit ${code}`, () => {
      assert.deepEqual([kindOf(code, false), kindOf(code, true)], ['interrupted', 'interrupted']);
    });
  }
  test('is scored if the signal is its own crash', () => {
    assert.equal(kindOf(139, false), 'finished');
  });
});
