// The CLIs that take a model of any provider. Each has one run, with a candidate for each case.
import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';
import { benchOf, COPILOT, OPENCODE_1, OPENCODE_2, PI, runsThen, shell } from './any-provider.ts';
import { KEY } from './clis.ts';
import { place } from './installs.ts';
import { DENIED, modelServer, OVERLOADED, refusal } from './model-server.ts';
import { fakeProviders } from './providers.ts';

const OWN_KEY = 'dummy-key-of-an-own-server';
const TOO_LONG = refusal(400, 'invalid_request_error', 'prompt is too long: 250000 tokens');

const MCP_SERVER = `
import { createInterface } from 'node:readline';
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: 'docs', version: '1' };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: [{ name: 'look_up', description: 'Look', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: process.env.ANSWER }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}`;

const SETTINGS = {
  tuned: {
    effort: 'high',
    files: { '.agents/skills/tidy/SKILL.md': 'tidy.md' },
    mcp: {
      'my-docs': {
        command: 'node',
        args: ['--input-type=module', '-e', MCP_SERVER],
        env: { ANSWER: '!found-it' },
      },
    },
  },
  local: { model: 'ollama/some/coder:7b', effort: 'low', price: { input: 0, output: 0 } },
  keyed: { model: 'vllm/coder', env: { VLLM_API_KEY: OWN_KEY } },
  new: { model: 'anthropic/claude-unheard-9' },
  swapped: {},
  capped: { max_cost_usd: 0.002 },
  denied: {},
  cut: {},
  refuses: {},
  overflows: {},
};

function scriptsFor({ useServer, useSkill, delegate }) {
  const overloads = [OVERLOADED];
  const isMain = (turn) => turn.body.includes('Adding two and three');
  const spends = (turn) => shell(turn, turn.results.length < 2 ? FIX : 'tail -f /dev/null');
  return {
    tuned: (turn) =>
      [useServer, useSkill, shell(turn, `${FIX}; echo ${KEY}`)][turn.results.length] ??
      overloads.shift() ??
      'Done.',
    local: runsThen(FIX),
    keyed: () => 'Done.',
    new: runsThen(FIX),
    swapped: (turn) => ({ content: runsThen(FIX)(turn), model: 'claude-haiku-4-5' }),
    capped: (turn) => (delegate && isMain(turn) ? delegate : spends(turn)),
    denied: () => DENIED,
    cut: runsThen('true', () => ({ content: 'And so', stop: 'output-limit' })),
    refuses: runsThen('true', () => ({ content: 'No.', stop: 'refusal' })),
    overflows: runsThen('true', () => TOO_LONG),
  };
}

function totalOf(requests, field) {
  return requests.reduce((sum, { usage }) => sum + (usage?.[field] ?? 0), 0);
}

/** By the candidate that each is about. */
const CHECKS = {
  tuned({ cli, state, attempt, requests, transcript }) {
    assert.equal(state, 'solved');
    assert.match(attempt.cli_version, cli.version);
    assert.deepEqual(attempt.served_models, ['claude-sonnet-4-6']);
    assert.deepEqual(
      [attempt.usage.input_tokens, attempt.usage.output_tokens],
      [totalOf(requests, 'input') + totalOf(requests, 'read'), totalOf(requests, 'output')],
    );
    assert.match(requests[0].body, /"effort":"high"/);
    assert.doesNotMatch(requests[0].body, /"name":"web_?(search|fetch)"/i);
    for (const sign of [/"server":"my-docs"/, /found-it/, /"skill":"tidy"/, /Retrying/])
      assert.match(transcript, sign);
    assert.ok(!transcript.includes(KEY));
  },
  local({ state, cell, requests }) {
    assert.deepEqual([state, cell.cost_usd], ['solved', 0]);
    const [{ url, headers, body }] = requests;
    assert.match(url, /chat\/completions$/);
    assert.equal(JSON.parse(body).model, 'some/coder:7b');
    assert.equal(JSON.parse(body).reasoning_effort, 'low');
    assert.ok(!JSON.stringify(headers).includes(KEY));
  },
  keyed({ requests }) {
    assert.equal(requests[0].headers.authorization, `Bearer ${OWN_KEY}`);
  },
  new({ state, cell, requests }) {
    assert.deepEqual([state, cell.cost_usd], ['solved', null]);
    assert.equal(JSON.parse(requests[0].body).model, 'claude-unheard-9');
  },
  swapped({ state, attempt }) {
    assert.deepEqual([state, attempt.served_models], ['interrupted', ['claude-haiku-4-5']]);
  },
  capped({ attempt, cell }) {
    assert.equal(attempt.ended, 'budget');
    assert.ok(cell.cost_usd > 0.002 && cell.cost_usd < 0.01, String(cell.cost_usd));
  },
  denied({ state, attempt }) {
    assert.equal(state, 'pending');
    assert.match(attempt.reason, /invalid key|401/);
  },
  cut: ({ state, attempt }) =>
    assert.match(`${state}: ${attempt.reason}`, /^failed.*limit of output/),
  refuses: ({ state, attempt }) => assert.match(`${state}: ${attempt.reason}`, /^failed.*refused/),
  overflows: ({ state, attempt }) =>
    assert.match(`${state}: ${attempt.reason}`, /^failed.*context/),
};

const ALL = Object.keys(SETTINGS);

/** Other files test the rest of OpenCode 1. Copilot does not tell which model a reply names. */
const CASES = new Map([
  [OPENCODE_1, ['tuned', 'local', 'keyed', 'new', 'swapped', 'cut', 'refuses', 'overflows']],
  [OPENCODE_2, ALL],
  [PI, ALL],
  [COPILOT, ALL.filter((key) => key !== 'swapped')],
]);

for (const [cli, keys] of CASES) {
  test(cli.name, needs('bwrap'), async (t) => {
    const server = await modelServer(scriptsFor(cli));
    const bench = benchOf(cli, server, Object.fromEntries(keys.map((key) => [key, SETTINGS[key]])));
    bench.write({ 'tidy.md': '---\nname: tidy\ndescription: Tidy up\n---\nBe tidy.\n' });
    const result = await bench.approve('--drive-jobs', '3');
    for (const key of keys) {
      await t.test(key, () =>
        CHECKS[key]({
          cli,
          state: states(result)[`b1 ${key}`],
          cell: result.cells.find(({ candidate }) => candidate === key),
          attempt: bench.attempt(key),
          transcript: bench.attempt(key, { file: 'transcript.jsonl' }),
          requests: server.requestsTo(key),
        }),
      );
    }
  });
}

test("Copilot's token goes to Copilot's host, and nowhere else", needs('bwrap'), async () => {
  const providers = await fakeProviders(runsThen(FIX));
  const bench = benchOf(COPILOT, undefined, { mine: { model: 'claude-sonnet-4.6' } });
  const token = 'github_pat_dummy_token_of_some_length';
  Object.assign(bench.env, providers.env, { COPILOT_GITHUB_TOKEN: token, GH_TOKEN: 'other' });
  const result = await bench.runAll();
  assert.deepEqual(states(result), { 'b1 mine': 'solved' }, bench.attempt('mine').reason);
  assert.ok(result.cells[0].cost_usd > 0);
  const sent = providers.seen.map(({ headers }) => `${headers.host} ${headers.authorization}`);
  assert.deepEqual([...new Set(sent)], [`api.githubcopilot.com Bearer ${token}`]);
  assert.doesNotMatch(providers.requests[0].body, /"name":"(web_|github-mcp)/);
});

test('Pi does not let Anthropic answer with another model', needs('bwrap'), async () => {
  const server = await modelServer({ mine: () => 'Done.' });
  await benchOf(PI, server, { mine: { model: 'anthropic/claude-fable-5' } }).runAll();
  assert.equal(JSON.parse(server.requestsTo('mine')[0].body).fallbacks, undefined);
});

test('Pi from its own installer works, and its login stays hidden', needs('bwrap'), async () => {
  const home = scratch();
  const folder = join(home, '.pi/agent');
  place(realpathSync(dirname(PI.bin)), join(folder, 'install/releases/1.0.0/node_modules'));
  // The real launcher looks the release up beside itself, which a sandbox would not let it do.
  const launcher = '#!/bin/sh\nexit 1\n';
  write(folder, { 'bin/pi': launcher, 'install/current-version': '1.0.0\n', 'auth.json': '{}' });
  const server = await modelServer({ mine: runsThen(`test ! -e '${folder}/auth.json' && ${FIX}`) });
  const bench = benchOf({ ...PI, bin: join(folder, 'bin') }, server, { mine: {} });
  assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
});

test('OpenCode 2 is not started on a shared login', needs('bwrap'), async () => {
  const server = await modelServer({ mine: () => 'Done.' });
  const bench = benchOf(OPENCODE_2, server, { mine: { share_login: true } });
  bench.env.XDG_DATA_HOME = scratch();
  const saved = JSON.stringify({ anthropic: { type: 'api', key: KEY } });
  write(bench.env.XDG_DATA_HOME, { 'opencode/auth.json': saved });
  assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'pending' });
  assert.match(bench.attempt('mine').reason, /Remove share_login/);
  assert.deepEqual(server.requestsTo('mine'), []);
});

describe('the probe proves', () => {
  const models = new Map([
    [OPENCODE_1, ['ollama/coder']],
    [OPENCODE_2, ['anthropic/claude-sonnet-4-6', 'openai/gpt-5.5', 'ollama/coder']],
    [
      PI,
      [
        'anthropic/claude-sonnet-4-6',
        'openai/gpt-5.5',
        'google/gemini-3.1-pro-preview',
        'ollama/coder',
      ],
    ],
    [COPILOT, ['claude-sonnet-4.6', 'gpt-5.5', 'openai/gpt-5.5']],
  ]);
  for (const [cli, names] of models) {
    test(cli.name, needs('bwrap'), async () => {
      const settings = Object.fromEntries(names.map((model, index) => [`m${index}`, { model }]));
      const bench = benchOf(cli, await modelServer({}), settings);
      bench.env.BAKEOFF_PROBE = '1';
      const { probes } = await bench.json('preflight');
      assert.deepEqual(
        probes.map(({ status, cause, reason }) => cause ?? reason ?? status),
        names.map(() => 'proved'),
      );
    });
  }
});
