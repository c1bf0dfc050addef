import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe, test } from 'node:test';
import { endingOf } from '../../adapters/agents/endings.ts';
import { anthropic } from '../../adapters/model/anthropic.ts';
import { openai } from '../../adapters/model/openai.ts';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { benchFor, CLIS } from './clis.ts';
import { modelServer, refusal, runs, shell } from './model-server.ts';

const [CLAUDE, CODEX, GEMINI] = CLIS;

const badRequest = (message) => refusal(400, 'invalid_request_error', message);
const failedResponse = (code, message) => ({
  events: [{ type: 'response.failed', response: { id: 'failed', error: { code, message } } }],
});
const afterOneStep = (reply) => (turn) =>
  turn.results.length === 0 && turn.tools.length > 0 ? shell(turn, 'true') : reply;

/** Words, as an API streams them, with `fields` added to this part of its events. */
function replyWith(api, part, fields) {
  return ({ model }) => {
    const reply = { id: randomUUID(), content: 'Well.', usage: { input: 9, read: 0, output: 3 } };
    const change = (event) =>
      event[part] ? { ...event, [part]: { ...event[part], ...fields } } : event;
    return { events: api.events(reply, model).map(change) };
  };
}

/** Each provider's error for a full context, and the endings that only its CLI has. */
const CASES = [
  {
    cli: CLAUDE,
    overflow: badRequest('prompt is too long: 250000 tokens > 200000 maximum'),
    scripts: { 'unusable-reply': replyWith(anthropic, 'delta', { stop_reason: 'tool_use' }) },
  },
  {
    cli: CODEX,
    overflow: failedResponse('context_length_exceeded', 'Your input exceeds the context window.'),
    scripts: {},
  },
  {
    cli: GEMINI,
    overflow: badRequest('The input token count (9) exceeds the maximum number of tokens (8).'),
    scripts: {
      loop: (turn) => shell(turn, 'true'),
      // It takes a reply that is cut short for a whole one, unless the reply is empty.
      'output-limit': () => ({ content: '', stop: 'output-limit' }),
    },
  },
];

describe("what the model did is scored, and another model's work is not", {
  concurrency: 2,
}, () => {
  for (const { cli, overflow, scripts } of CASES) {
    test(cli.agent, needs('bwrap', cli.program), async () => {
      const scored = {
        refusal: () => ({ content: '', stop: 'refusal' }),
        'output-limit': () => ({ content: 'Half a', stop: 'output-limit' }),
        'context-overflow': afterOneStep(overflow),
        ...scripts,
      };
      const all = {
        ...scored,
        'small-window': () => overflow,
        swapped: (turn) => ({ content: runs(FIX)(turn), model: 'gpt-4o-mini' }),
      };
      const settings = Object.fromEntries(Object.keys(all).map((key) => [key, {}]));
      const bench = benchFor(cli, await modelServer(all), settings);
      const result = await bench.approve('--drive-jobs', '4');

      const stateOf = (key) => [states(result)[`b1 ${key}`], bench.attempt(key).reason];
      for (const stop of Object.keys(scored))
        assert.deepEqual(stateOf(stop), ['failed', endingOf(stop).reason]);
      assert.ok(bench.attempt('refusal').usage.input_tokens > 0);
      assert.match(stateOf('small-window').join(), /^pending,.*(too long|context|token count)/);
      assert.match(stateOf('swapped').join(), /^interrupted,.*gpt-4o-mini/);
      const swapped = result.cells.find(({ candidate }) => candidate === 'swapped');
      assert.deepEqual(swapped.served_models, ['gpt-4o-mini']);
    });
  }
});

test(
  'claude-code keeps a retired model, and one that refuses',
  needs('bwrap', 'claude'),
  async () => {
    const models = { retired: 'claude-opus-4-1', refuses: 'claude-opus-5' };
    const server = await modelServer({
      retired: runs(FIX),
      refuses: replyWith(anthropic, 'delta', {
        stop_reason: 'refusal',
        stop_details: { type: 'refusal', category: 'cyber' },
      }),
    });
    const bench = benchFor(CLAUDE, server, {
      retired: { model: models.retired },
      refuses: { model: models.refuses },
    });
    const result = await bench.approve('--drive-jobs', '2');
    assert.deepEqual(states(result), { 'b1 retired': 'solved', 'b1 refuses': 'failed' });
    for (const [key, model] of Object.entries(models)) {
      const asked = server.requestsTo(key).map(({ body }) => JSON.parse(body).model);
      assert.deepEqual([...new Set(asked)], [model]);
    }
  },
);

test('codex, when OpenAI reroutes a request, or flags it', needs('bwrap', 'codex'), async () => {
  const server = await modelServer({
    rerouted: replyWith(openai, 'response', { headers: { 'openai-model': 'gpt-5.2' } }),
    flagged: () =>
      failedResponse(
        'cyber_policy',
        'This request has been flagged for possible cybersecurity risk.',
      ),
  });
  const bench = benchFor(CODEX, server, { rerouted: {}, flagged: {} });
  const result = await bench.approve('--drive-jobs', '2');
  assert.deepEqual(states(result), { 'b1 rerouted': 'interrupted', 'b1 flagged': 'failed' });
  assert.deepEqual(bench.attempt('rerouted').served_models, ['gpt-5.2']);
});
