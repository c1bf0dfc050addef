import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { sessionServers } from '../../adapters/agents/acp/mcp.ts';
import { stopForError } from '../../adapters/agents/endings.ts';
import { agentNamed } from '../../adapters/agents/index.ts';
import { commandOf, follow } from '../rig/agents.ts';

/** Each call's model and output, and whether it is aside or a sum. */
function callsOf(agent, lines, files) {
  const words = ({ model, output, aside, isSum }) => [
    model,
    output,
    aside && 'aside',
    isSum && 'sum',
  ];
  return follow(agent, lines, files)
    .reader.calls()
    .map((call) => words(call).filter(Boolean).join(' '));
}

describe("claude-code's calls", () => {
  const event = (content) => ({ type: 'stream_event', event: content });
  const streamed = [
    event({ type: 'message_start', message: { id: 'a', model: 'served', usage: {} } }),
    event({ type: 'message_delta', usage: { input_tokens: 10, output_tokens: 5 } }),
  ];
  const message = { id: 'b', model: 'small', usage: { input_tokens: 10, output_tokens: 20 } };
  const files = { '.claude/projects/a/subagents/b.jsonl': [{ message, isSidechain: true }] };
  const used = (inputTokens, outputTokens) => ({
    inputTokens,
    outputTokens,
    cacheReadInputTokens: 0,
    cacheCreationInputTokens: 0,
  });

  test('they name the model that replied, while it runs', () => {
    assert.deepEqual(callsOf('claude-code', streamed, files), ['small 20 aside', 'served 5']);
  });
  test('the result adds only what they lack, though it names the model that was asked for', () => {
    const result = { type: 'result', modelUsage: { asked: used(10, 5), small: used(40, 27) } };
    assert.deepEqual(callsOf('claude-code', [...streamed, result], files), [
      'small 20 aside',
      'served 5',
      'small 7 aside sum',
    ]);
  });
});

describe("gemini's calls", () => {
  const said = (id, model, output) => ({
    id,
    model,
    tokens: { input: 10, cached: 0, total: 10 + output },
  });
  const files = {
    '.gemini/tmp/work/chats/session-1.jsonl': [said('a', 'asked', 5), said('a', 'asked', 5)],
    '.gemini/tmp/work/chats/1/2.jsonl': [said('b', 'small', 20)],
  };
  const used = (input, output) => ({
    input_tokens: input,
    cached: 0,
    total_tokens: input + output,
  });

  test('they name the model that was asked for, while it runs', () => {
    assert.deepEqual(callsOf('gemini', [], files), ['asked 5', 'small 20 aside']);
  });
  test("the result names the model that replied, and adds its helpers' calls", () => {
    const stats = { models: { served: used(10, 5), small: used(40, 27) } };
    assert.deepEqual(callsOf('gemini', [{ type: 'result', stats }], files), [
      'small 20 aside',
      'small 7 aside sum',
      'served 5',
    ]);
  });
});

test("a command's usage file may name its model", () => {
  const written = { model: 'local', input_tokens: 10, output_tokens: 5 };
  assert.deepEqual(callsOf('command', [], { 'usage.json': [written] }), ['local 5 sum']);
});

test('an ACP agent withholds its cost once it replies to a tool with none told', () => {
  const withholds = (...updates) => {
    const lines = updates.map((update) => ({ method: 'session/update', params: { update } }));
    return follow('acp', lines).reader.withholdsCost();
  };
  const call = { sessionUpdate: 'tool_call', title: 'ls' };
  const result = { sessionUpdate: 'tool_call_update', status: 'completed' };
  const cost = { sessionUpdate: 'usage_update', cost: { currency: 'USD', amount: 0.1 } };
  assert.equal(withholds(call, call, result, result), false);
  assert.equal(withholds(call, result, cost, call), false);
  assert.equal(withholds(call, result, call), true);
});

describe("a provider's error", () => {
  for (const [message, stop] of [
    ["This model's maximum context length is 4096 tokens.", 'context-overflow'],
    ['the request exceeds the available context size', 'context-overflow'],
    ['Invalid prompt: flagged as potentially violating our usage policy', 'refusal'],
    ['Unsupported parameter: max_output_tokens', 'fault'],
    ['This request would exceed your limit of 30,000 input tokens per minute', 'fault'],
    ['context deadline exceeded', 'fault'],
  ])
    test(`"${message}" is ${stop}`, () => assert.equal(stopForError(message), stop));
});

describe('MCP servers', () => {
  const sse = { docs: { type: 'sse', url: 'http://docs.example/sse' } };

  for (const agent of ['claude-code', 'codex', 'gemini']) {
    test(`${agent} has no secret of theirs on its command line`, async () => {
      const mcp = { docs: { command: 'docs', args: ['secret'], env: { TOKEN: 'secret' } } };
      assert.doesNotMatch((await commandOf(agent, { mcp })).script, /secret/);
    });
  }
  test('codex refuses one over SSE before it starts', async () => {
    assert.match((await agentNamed('codex').needs({ mcp: sse })).problems[0], /"docs" over SSE/);
  });
  test('an ACP agent is not given a kind that it does not take', () => {
    assert.throws(() => sessionServers(sse, { http: true }), /takes no MCP server over sse/);
  });
});
