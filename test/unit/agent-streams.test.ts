import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { follow } from '../rig/agents.ts';

const FINISHED = { kind: 'finished', reason: 'the agent finished' };
const SAID = { type: 'message', text: 'Looking.' };
const OUTPUT = { type: 'output', text: 'sum.js' };
const LS = { command: 'ls' };
const calledLs = (name) => ({ type: 'tool', name, text: '{"command":"ls"}' });

/** 100 uncached tokens, 1000 read from the cache, 200 written to it, and 50 of output. */
const USAGE = {
  input_tokens: 1300,
  cached_input_tokens: 1000,
  cache_write_tokens: 200,
  output_tokens: 50,
  cost_usd: null,
};
const TWICE = {
  input_tokens: 2600,
  cached_input_tokens: 2000,
  cache_write_tokens: 400,
  output_tokens: 100,
  cost_usd: null,
};

/** The endings that the four CLIs share, each in its own words. */
function testEndings(agent, { said, success, failure }) {
  test('a run that succeeds is finished', () => {
    assert.deepEqual(follow(agent, [said, success]).ending(0), FINISHED);
  });
  test('a failure before the model speaks is blocked', () => {
    assert.deepEqual(follow(agent, [failure]).ending(1), { kind: 'blocked', reason: 'refused' });
  });
  test('a failure after the model speaks is interrupted', () => {
    assert.deepEqual(follow(agent, [said, failure]).ending(1), {
      kind: 'interrupted',
      reason: 'refused',
    });
  });
  test('a failure after files changed is interrupted', () => {
    assert.equal(follow(agent, [failure]).ending(1, true).kind, 'interrupted');
  });
  test('an unexplained exit gives the last line of output', () => {
    assert.deepEqual(follow(agent, [said]).ending(2), {
      kind: 'interrupted',
      reason: 'exit 2: last',
    });
  });
  test('a stream with no counts has no usage', () => {
    assert.equal(follow(agent, [said]).usage, undefined);
  });
}

describe('claude-code', () => {
  const read = (...lines) => follow('claude-code', lines);
  const message = (type, block, model) => ({ type, message: { model, content: [block] } });
  const said = message('assistant', { type: 'text', text: 'Looking.' });
  const success = { type: 'result', subtype: 'success', is_error: false, total_cost_usd: 0.5 };
  const failure = { ...success, is_error: true, result: 'refused' };
  const model = {
    inputTokens: 100,
    cacheReadInputTokens: 1000,
    cacheCreationInputTokens: 200,
    outputTokens: 50,
  };
  const usage = {
    input_tokens: 100,
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 200,
    output_tokens: 1,
  };
  const call = [
    { type: 'stream_event', event: { type: 'message_start', message: { usage } } },
    { type: 'stream_event', event: { type: 'message_delta', usage: { output_tokens: 50 } } },
  ];

  testEndings('claude-code', { said, success, failure });

  test('the transcript has messages, tools and their output', () => {
    const tool = message('assistant', { type: 'tool_use', name: 'Bash', input: LS });
    const result = message('user', { type: 'tool_result', content: 'sum.js' });
    assert.deepEqual(read(said, tool, result).transcript, [SAID, calledLs('Bash'), OUTPUT]);
  });
  test('usage is the sum of the models in the result', () => {
    const result = { ...success, modelUsage: { large: model, small: model } };
    assert.deepEqual(read(...call, result).usage, { ...TWICE, cost_usd: 0.5 });
  });
  test('a run with no result has the usage of its streamed calls', () => {
    assert.deepEqual(read(...call, ...call).usage, TWICE);
  });
  test('a guessed price is no cost', () => {
    const result = { ...success, modelUsage: { other: { ...model, costBasis: 'unknown' } } };
    assert.deepEqual(read(result).usage, USAGE);
  });
  test('a synthetic message is not the model speaking', () => {
    const synthetic = message('assistant', { type: 'text', text: 'API error' }, '<synthetic>');
    assert.equal(read(synthetic, failure).ending(1).kind, 'blocked');
  });
  test('a stop at the cost cap ends as budget', () => {
    assert.equal(
      read(said, { ...failure, subtype: 'error_max_budget_usd' }).ending(1).kind,
      'budget',
    );
  });
  test('a stop at the limit of turns is finished', () => {
    assert.equal(read(said, { ...failure, subtype: 'error_max_turns' }).ending(1).kind, 'finished');
  });
  test('a line of an unknown shape is kept as output', () => {
    const text = '{"type":"assistant"}';
    assert.deepEqual(read(text).transcript, [{ type: 'output', text }]);
  });
});

describe('codex', () => {
  const usage = {
    input_tokens: 1300,
    cached_input_tokens: 1000,
    cache_write_input_tokens: 200,
    output_tokens: 50,
  };
  const said = { type: 'item.completed', item: { type: 'agent_message', text: 'Looking.' } };
  const success = { type: 'turn.completed', usage };
  const failure = { type: 'turn.failed', error: { message: 'refused' } };

  testEndings('codex', { said, success, failure });

  test('the transcript has messages, commands and their output', () => {
    const item = { type: 'command_execution', command: 'ls', aggregated_output: 'sum.js' };
    const lines = [said, { type: 'item.started', item }, { type: 'item.completed', item }];
    const tool = { type: 'tool', name: 'shell', text: 'ls' };
    assert.deepEqual(follow('codex', lines).transcript, [SAID, tool, OUTPUT]);
  });
  test('cached input is counted once', () => {
    assert.deepEqual(follow('codex', [success]).usage, USAGE);
  });
  test('a failed run has the usage of its session file', () => {
    const record = { type: 'token_usage_record', payload: { usage } };
    const files = { '.codex/sessions/2026/rollout.jsonl': [record, record] };
    assert.deepEqual(follow('codex', [failure], files).usage, TWICE);
  });
  test('an error that it recovers from does not end the run', () => {
    const lines = [{ type: 'error', message: 'Reconnecting...' }, said, success];
    assert.deepEqual(follow('codex', lines).ending(0), FINISHED);
  });
});

describe('gemini', () => {
  const said = { type: 'message', role: 'assistant', content: 'Looking.' };
  const success = { type: 'result', status: 'success' };
  const failure = { type: 'result', status: 'error', error: { type: 'Error', message: 'refused' } };

  testEndings('gemini', { said, success, failure });

  test('the transcript has messages, tools and their output, but not the prompt', () => {
    const tool = { type: 'tool_use', tool_name: 'shell', parameters: LS };
    const lines = [
      { ...said, role: 'user' },
      said,
      tool,
      { type: 'tool_result', output: 'sum.js' },
    ];
    assert.deepEqual(follow('gemini', lines).transcript, [SAID, calledLs('shell'), OUTPUT]);
  });
  test('thinking is counted as output', () => {
    const stats = { total_tokens: 1350, input_tokens: 1300, cached: 1000, output_tokens: 30 };
    assert.deepEqual(follow('gemini', [{ ...success, stats }]).usage, {
      ...USAGE,
      cache_write_tokens: 0,
    });
  });
  test('a stop at the limit of turns is finished', () => {
    const limit = { ...failure, error: { type: 'FatalTurnLimitedError' } };
    assert.equal(follow('gemini', [said, limit]).ending(53).kind, 'finished');
  });
  test('a success in which the model said nothing is blocked', () => {
    assert.deepEqual(follow('gemini', [success]).ending(0), {
      kind: 'blocked',
      reason: 'the model said nothing',
    });
  });
});

describe('opencode', () => {
  const read = (...lines) => follow('opencode', lines);
  const tokens = { input: 100, output: 30, reasoning: 20, cache: { read: 1000, write: 200 } };
  const step = (cost) => ({ type: 'step_finish', part: { cost, tokens } });
  const said = { type: 'text', part: { text: 'Looking.' } };
  const failure = { type: 'error', error: { name: 'APIError', data: { message: 'refused' } } };

  testEndings('opencode', { said, success: step(1), failure });

  test('the transcript has messages, tools and their output', () => {
    const tool = {
      type: 'tool_use',
      part: { tool: 'bash', state: { input: LS, output: 'sum.js' } },
    };
    assert.deepEqual(read(said, tool).transcript, [SAID, calledLs('bash'), OUTPUT]);
  });
  test('usage is the sum of the steps, with reasoning as output', () => {
    assert.deepEqual(read(step(0.25), step(0.5)).usage, { ...TWICE, cost_usd: 0.75 });
  });
  test('a cost of 0 is unknown', () => assert.deepEqual(read(step(0)).usage, USAGE));
});

describe('command', () => {
  const usageOf = (written) => follow('command', [], { 'usage.json': [written] }).usage;

  test('its output is the transcript', () => {
    assert.deepEqual(follow('command', ['sum.js']).transcript, [OUTPUT]);
  });
  test('usage is what it wrote to its usage file', () => assert.deepEqual(usageOf(USAGE), USAGE));
  test('a negative cost is unknown', () => assert.equal(usageOf({ cost_usd: -1 }).cost_usd, null));
  test('a usage file that is not JSON gives no usage', () =>
    assert.equal(usageOf('$3'), undefined));

  for (const [code, changedFiles, kind, reason] of [
    [1, false, 'finished', 'exit 1'],
    [75, false, 'blocked', 'last'],
    [127, false, 'blocked', 'last'],
    [75, true, 'finished', 'exit 75'],
  ]) {
    test(`exit ${code} with ${changedFiles ? 'a' : 'no'} change is ${kind}`, () => {
      assert.deepEqual(follow('command', []).ending(code, changedFiles), { kind, reason });
    });
  }
});

describe('kitsoki', () => {
  const read = (...events) => follow('kitsoki', events, { 'trace.jsonl': events });
  const said = { kind: 'agent.stream', payload: { text: 'Looking.' } };
  const call = (meta) => ({ kind: 'agent.call.complete', payload: { meta } });

  test('the transcript has calls, messages and errors', () => {
    const start = { kind: 'agent.call.start', state_path: 'fixing' };
    assert.deepEqual(read(start, said, { payload: { error: 'refused' } }).transcript, [
      { type: 'tool', name: 'agent', text: 'fixing' },
      SAID,
      { type: 'error', text: 'refused' },
    ]);
  });
  test("Claude's cached tokens are added to its input", () => {
    const usage = {
      input_tokens: 100,
      cache_read_input_tokens: 1000,
      cache_creation_input_tokens: 200,
      output_tokens: 50,
    };
    const paid = call({ usage, cost_usd: 0.25 });
    assert.deepEqual(read(paid, paid).usage, { ...TWICE, cost_usd: 0.5 });
  });
  test("Codex's cached tokens are already in its input", () => {
    const usage = { input_tokens: 1300, cached_input_tokens: 1000, output_tokens: 50 };
    assert.deepEqual(read(call({ usage })).usage, { ...USAGE, cache_write_tokens: 0 });
  });
  test('streamed text is the model speaking', () =>
    assert.equal(read(said).reader.hasSpoken(), true));
  test('a process that starts is not the model speaking', () => {
    const started = { kind: 'agent.stream', payload: { type: 'process_start', text: 'claude' } };
    assert.equal(read(started).reader.hasSpoken(), false);
  });
  test('a trace alone never shows that a run finished', () => {
    assert.deepEqual(read(said).ending(0), { kind: 'interrupted', reason: 'exit 0' });
  });
});
