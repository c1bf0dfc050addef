import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { KEY } from './clis.ts';
import { eventsOf, lookUpServers } from './look-up-servers.ts';
import { DENIED, modelServer, runs } from './model-server.ts';

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
};
const OPENCODE_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS'];

/** Gemini takes its model from the command, and opencode from the session's options. */
const AGENTS = {
  gemini: (url) => ({
    command: `mkdir -p ~/.gemini && echo '${JSON.stringify(GEMINI_SETTINGS)}' > ~/.gemini/settings.json
exec gemini --acp --skip-trust -m "$BAKEOFF_MODEL"`,
    model: 'gemini-2.5-pro',
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: 'true' },
  }),
  opencode: (url) => ({
    command: 'opencode acp',
    model: 'anthropic/claude-sonnet-4-6',
    env: {
      ANTHROPIC_API_KEY: KEY,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        share: 'disabled',
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      }),
      ...Object.fromEntries(OPENCODE_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    },
  }),
};

/** Gemini counts all its calls, less their thoughts. opencode counts only its last, and gives the whole cost. */
const USAGE_CHECKS = {
  gemini: (usage) => assert.deepEqual([usage.input_tokens, usage.output_tokens], [2430, 53]),
  opencode: (usage) => assert.equal(usage.cost_usd.toFixed(6), '0.001935'),
};

/** How each names the tool of an MCP server. */
const TOOL_NAMES = {
  gemini: (server) => `mcp_${server}_look_up`,
  opencode: (server) => `${server}_look_up`,
};

describe('real agents through the Agent Client Protocol', { concurrency: 2 }, () => {
  for (const [program, settingsFor] of Object.entries(AGENTS)) {
    test(program, needs('bwrap', program), async () => {
      const calls = ['docs', 'docs_site'].map((name) => ({
        name: TOOL_NAMES[program](name),
        input: {},
      }));
      const server = await modelServer({
        uses: ({ results }) => calls[results.length] ?? 'Done.',
        fixes: runs(`${FIX}; echo ${KEY}`),
        denied: () => DENIED,
      });
      const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
      for (const key of ['fixes', 'denied', 'uses']) {
        const base_url = `${server.url}/${key}`;
        bench.candidates.push({
          key,
          agent: 'acp',
          base_url,
          timeout: '2m',
          ...settingsFor(base_url),
        });
      }
      Object.assign(bench.candidates[2], await lookUpServers(bench, 'token-of-some-length'));
      const result = await bench.approve('--drive-jobs', '2');
      const stream = bench.attempt('fixes', { file: 'stream.log' });
      assert.deepEqual(
        states(result),
        { 'b1 fixes': 'solved', 'b1 denied': 'pending', 'b1 uses': 'failed' },
        stream,
      );
      const model = settingsFor('').model.split('/').at(-1);
      assert.ok(server.requestsTo('fixes').some(({ url, body }) => (url + body).includes(model)));
      assert.match(
        bench.attempt('fixes', { file: 'transcript.jsonl' }),
        /"type":"tool"[\s\S]*"Done\."/,
      );
      assert.match(bench.attempt('fixes').cli_version, /^\d+\.\d+/);
      USAGE_CHECKS[program](bench.attempt('fixes').usage);
      assert.ok(!stream.includes(KEY));
      assert.deepEqual(
        eventsOf(bench, 'uses', 'tool').map(({ server }) => server),
        ['docs', 'docs_site'],
      );
      assert.match(
        bench.attempt('uses', { file: 'transcript.jsonl' }),
        /stdio, with the token[\s\S]*http, with the token/,
      );
    });
  }
});
