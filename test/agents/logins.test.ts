import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { LOGIN_FILES } from '../rig/logins.ts';
import { scratch, write } from '../rig/repo.ts';
import { KEY } from './clis.ts';
import { runs, shell } from './model-server.ts';
import { fakeProviders } from './providers.ts';

const SONNET = 'claude-sonnet-4-6';
const PROGRAMS = {
  'claude-code': 'claude',
  codex: 'codex',
  gemini: 'gemini',
  opencode: 'opencode',
};

/** Keeps the clouds' libraries from looking for a login of the machine's own. */
const NO_MACHINE_LOGIN = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };

/** A bench whose user has these variables and JSON files, and reaches only `providers`. */
function benchOf(providers, candidate, { env = {}, files = {}, count = 1 }) {
  const HOME = scratch();
  for (const [path, content] of Object.entries(files))
    write(HOME, { [path]: JSON.stringify(content) });
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap', count });
  bench.env = { ...providers.env, ...env, HOME };
  bench.candidates.push({ key: 'it', timeout: '2m', env: NO_MACHINE_LOGIN, ...candidate });
  return bench;
}

describe('an expired subscription serves all cells, and stays valid', { concurrency: 2 }, () => {
  for (const [agent, model] of [
    ['opencode', 'openai/gpt-5.5'],
    ['codex', 'gpt-5.5'],
    ['claude-code', SONNET],
  ]) {
    test(agent, needs('bwrap', 'openssl', 'zstd', PROGRAMS[agent]), async () => {
      const { path, contentOf } = LOGIN_FILES[agent];
      const providers = await fakeProviders(runs(`${FIX}; cat ~/${path} | tee login.txt`));
      const files = { [path]: contentOf('access-token-0', 'refresh-token-0', Date.now() - 1000) };
      const bench = benchOf(providers, { agent, model, share_login: true }, { files, count: 2 });

      const result = await bench.runAll('--drive-jobs', '2');
      assert.deepEqual(states(result), { 'b1 it': 'solved', 'b2 it': 'solved' }, result.stderr);
      assert.deepEqual(providers.tokens, { renewals: 1, reuses: 0 });
      assert.match(readFileSync(join(bench.env.HOME, path), 'utf8'), /refresh-token-1/);
      for (const bug of ['b1', 'b2']) {
        const stored = ['stream.log', 'patch.diff'].map((file) =>
          bench.attempt('it', { bug, file }),
        );
        for (const text of stored) assert.match(text, /\[masked\]/);
        assert.doesNotMatch(stored.join(), /(access|refresh)-token-\d/);
      }
    });
  }
});

test(
  'a login that was renewed outlives a bakeoff that is killed',
  needs('bwrap', 'openssl', 'claude'),
  async () => {
    const { path, contentOf } = LOGIN_FILES['claude-code'];
    const providers = await fakeProviders((turn) =>
      shell(turn, turn.results.length === 0 ? `cp ~/${path} login.txt` : 'tail -f /dev/null'),
    );
    const files = { [path]: contentOf('access-token-0', 'refresh-token-0', Date.now() - 1000) };
    const candidate = { agent: 'claude-code', model: SONNET, share_login: true };
    const bench = benchOf(providers, candidate, { files });
    const { plan } = await bench.json('run');
    const { child, done } = bench.start('run', '--approve', plan.digest);
    const readLogin = () => readFileSync(join(bench.env.HOME, path), 'utf8');
    await until(() => providers.requests.length > 1 && readLogin().includes('refresh-token-1'));
    child.kill('SIGKILL');
    await done;

    // The user's own work renews it again, so that the drive's tokens are in no login file.
    const later = contentOf('access-token-2', 'refresh-token-2', Date.now() + 1e8);
    write(bench.env.HOME, { [path]: JSON.stringify(later) });
    await bench.json('run');
    assert.match(bench.attempt('it', { file: 'patch.diff' }), /"refreshToken":"\[masked\]"/);
    assert.deepEqual(JSON.parse(readLogin()), later);
  },
);

const gateway = {
  ANTHROPIC_BASE_URL: 'https://gateway.example/llm',
  ANTHROPIC_AUTH_TOKEN: KEY,
  ANTHROPIC_API_KEY: 'meant-for-anthropic',
};

const gcloudLogin = {
  '.config/gcloud/application_default_credentials.json': {
    type: 'authorized_user',
    client_id: 'client',
    client_secret: 'client-secret',
    refresh_token: 'google-refresh-token',
  },
};

const ROUTES = {
  'opencode through a gateway': {
    candidate: { agent: 'opencode', model: `anthropic/${SONNET}` },
    env: gateway,
    expected: ['gateway.example', `Bearer ${KEY}`],
  },
  'Gemini on Vertex': {
    candidate: { agent: 'gemini', model: 'gemini-2.5-pro' },
    env: {
      GOOGLE_GENAI_USE_VERTEXAI: 'true',
      GOOGLE_CLOUD_PROJECT: 'project',
      GOOGLE_CLOUD_LOCATION: 'us-central1',
    },
    files: gcloudLogin,
    expected: ['us-central1-aiplatform.googleapis.com', 'Bearer google-access-token'],
  },
  'Claude through a gateway': {
    candidate: { agent: 'claude-code', model: SONNET },
    env: gateway,
    expected: ['gateway.example', `Bearer ${KEY}`],
  },
  'Claude on Bedrock': {
    candidate: { agent: 'claude-code', model: `eu.anthropic.${SONNET}` },
    env: {
      CLAUDE_CODE_USE_BEDROCK: '1',
      AWS_REGION: 'eu-west-1',
      AWS_ACCESS_KEY_ID: 'dummy-key-id',
      AWS_SECRET_ACCESS_KEY: KEY,
    },
    expected: [
      'bedrock-runtime.eu-west-1.amazonaws.com',
      'AWS4-HMAC-SHA256 Credential=dummy-key-id',
    ],
  },
  'Claude on Vertex': {
    candidate: { agent: 'claude-code', model: SONNET },
    env: {
      CLAUDE_CODE_USE_VERTEX: '1',
      ANTHROPIC_VERTEX_PROJECT_ID: 'project',
      CLOUD_ML_REGION: 'global',
    },
    files: gcloudLogin,
    expected: ['aiplatform.googleapis.com', 'Bearer google-access-token'],
  },
};

describe('a login goes to the host that it is meant for', { concurrency: 2 }, () => {
  for (const [title, { candidate, expected, ...machine }] of Object.entries(ROUTES)) {
    test(title, needs('bwrap', 'openssl', PROGRAMS[candidate.agent]), async () => {
      const providers = await fakeProviders(runs(FIX));
      const bench = benchOf(providers, candidate, machine);
      const result = await bench.runAll();
      assert.deepEqual(states(result), { 'b1 it': 'solved' }, result.stderr);
      assert.deepEqual(bench.attempt('it').refused_hosts, []);
      for (const { headers } of providers.requests)
        assert.deepEqual([headers.host, headers.authorization.split('/')[0]], expected);
      assert.doesNotMatch(JSON.stringify(providers.seen), /meant-for-anthropic/);
    });
  }
});
