import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { LoginCopy } from '../../domain/attempt/login/copy.ts';
import { commandOf } from '../rig/agents.ts';
import { accessOf } from '../rig/logins.ts';
import { scratch } from '../rig/repo.ts';

const GATEWAY = 'https://gateway.example/llm';
const ANTHROPIC = 'api.anthropic.com:443';
const OPENCODE_FILE = '.local/share/opencode/auth.json';

const LOGINS = {
  'claude-code': {
    claudeAiOauth: { accessToken: 'claude-access', refreshToken: 'claude-refresh' },
  },
  codex: { auth_mode: 'chatgpt', OPENAI_API_KEY: null, tokens: { refresh_token: 'codex-refresh' } },
  gemini: { access_token: 'gemini-access', refresh_token: 'gemini-refresh' },
  opencode: { openai: { type: 'oauth', access: 'opencode-access', refresh: 'opencode-refresh' } },
};

describe('a gateway that the environment names', () => {
  const exported = { ANTHROPIC_BASE_URL: GATEWAY, ANTHROPIC_AUTH_TOKEN: 'for-the-gateway' };

  for (const [agent, model, address, key, other] of [
    ['claude-code', 'sonnet', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'],
    ['codex', 'gpt-5.5', 'OPENAI_BASE_URL', 'OPENAI_API_KEY', 'CODEX_API_KEY'],
    ['gemini', 'pro', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    ['opencode', 'anthropic/m', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'],
    ['opencode', 'openai/m', 'OPENAI_BASE_URL', 'OPENAI_API_KEY', 'CODEX_API_KEY'],
  ]) {
    test(`is the only host of ${agent} with ${model}, and gets only its own key`, async () => {
      const env = { [address]: GATEWAY, [key]: 'for-the-gateway' };
      const access = await accessOf(agent, { model, env: { ...env, [other]: 'for-the-provider' } });
      assert.deepEqual([access.hosts, access.baseUrl, access.env], [[GATEWAY], GATEWAY, env]);
    });
  }
  test('keeps its key from the base_url of a candidate that does not name it', async () => {
    const settings = { env: exported, baseUrl: 'https://other.example' };
    const { env, hosts } = await accessOf('claude-code', settings);
    assert.deepEqual([env, hosts], [{ ANTHROPIC_API_KEY: 'unused' }, ['https://other.example']]);
    const named = await accessOf('claude-code', { ...settings, passEnv: ['ANTHROPIC_AUTH_TOKEN'] });
    assert.deepEqual(named.env, { ANTHROPIC_AUTH_TOKEN: 'for-the-gateway' });
  });
  test('does not get a key that the candidate spells out', async () => {
    const setEnv = { ANTHROPIC_API_KEY: 'for-the-provider' };
    const { env, hosts } = await accessOf('claude-code', { env: exported, setEnv });
    assert.deepEqual([env, hosts[0]], [setEnv, ANTHROPIC]);
  });
  test("does not get a subscription's token, and nor does a base_url", async () => {
    const token = { CLAUDE_CODE_OAUTH_TOKEN: 'for-the-provider' };
    const access = await accessOf('claude-code', {
      env: { ...token, ANTHROPIC_BASE_URL: GATEWAY },
    });
    assert.deepEqual([access.env, access.hosts[0]], [token, ANTHROPIC]);
    const { env } = await accessOf('claude-code', { env: token, baseUrl: GATEWAY });
    assert.deepEqual(env, { ANTHROPIC_API_KEY: 'unused' });
  });
  test('gets its headers, whose values are secrets', async () => {
    const ANTHROPIC_CUSTOM_HEADERS = 'X-Team: tools\nX-Key: Bearer a-key-in-a-header';
    const access = await accessOf('claude-code', {
      env: { ...exported, ANTHROPIC_CUSTOM_HEADERS },
    });
    assert.equal(access.env.ANTHROPIC_CUSTOM_HEADERS, ANTHROPIC_CUSTOM_HEADERS);
    assert.equal(access.secrets.mask('tools a-key-in-a-header'), 'tools [masked]');
  });
  test('is refused, with its key kept back, if its address is no URL', async () => {
    const env = { ...exported, ANTHROPIC_BASE_URL: 'gateway.example' };
    const access = await accessOf('claude-code', { env });
    assert.deepEqual(access.env, {});
    assert.match(access.problems[0], /^ANTHROPIC_BASE_URL is not an http or https URL/);
  });
  test("is given to opencode with the API's version", async () => {
    const job = { model: 'anthropic/m', baseUrl: GATEWAY, env: exported };
    const { provider } = JSON.parse((await commandOf('opencode', job)).env.OPENCODE_CONFIG_CONTENT);
    assert.equal(provider.anthropic.options.baseURL, `${GATEWAY}/v1`);
  });
});

describe('share_login', () => {
  const shared = { shareLogin: true, model: 'openai/m' };

  for (const [agent, variable, path] of [
    ['claude-code', 'CLAUDE_CONFIG_DIR', '.credentials.json'],
    ['codex', 'CODEX_HOME', 'auth.json'],
    ['gemini', 'GEMINI_CLI_HOME', '.gemini/oauth_creds.json'],
    ['opencode', 'XDG_DATA_HOME', 'opencode/auth.json'],
  ]) {
    test(`finds the login of ${agent} below ${variable}, which the agent is not given`, async () => {
      const machine = {
        env: { [variable]: '~/moved' },
        files: { [`moved/${path}`]: LOGINS[agent] },
      };
      const access = await accessOf(agent, { ...shared, ...machine, passEnv: [variable] });
      assert.deepEqual([access.problems, access.env, access.billing], [[], {}, 'subscription']);
      assert.equal(access.loginFile.source, `${access.home}/moved/${path}`);
    });
  }
  test("gives opencode only the login of its model's provider", async () => {
    const files = { [OPENCODE_FILE]: { ...LOGINS.opencode, groq: { type: 'api', key: 'other' } } };
    const access = await accessOf('opencode', { ...shared, files });
    const folder = scratch();
    LoginCopy.create(folder, access.loginFile);
    assert.deepEqual(
      JSON.parse(readFileSync(join(folder, 'home', OPENCODE_FILE))),
      LOGINS.opencode,
    );
    assert.equal(access.secrets.mask('opencode-access opencode-refresh'), '[masked] [masked]');

    const { problems } = await accessOf('opencode', { ...shared, files, model: 'anthropic/m' });
    assert.match(problems[0], /no login "anthropic" in .*auth\.json/);
  });
  test('is metered if the file holds an API key', async () => {
    for (const [agent, files] of [
      ['codex', { '.codex/auth.json': { auth_mode: 'apikey', OPENAI_API_KEY: 'a-key' } }],
      ['codex', { '.codex/auth.json': { OPENAI_API_KEY: 'a-key' } }],
      ['opencode', { [OPENCODE_FILE]: { openai: { type: 'api', key: 'a-key' } } }],
    ]) {
      assert.equal((await accessOf(agent, { ...shared, files })).billing, 'metered');
    }
  });
  test("lets opencode use a ChatGPT login's plugin and hosts", async () => {
    const files = { [OPENCODE_FILE]: LOGINS.opencode };
    const { hosts } = await accessOf('opencode', { ...shared, files });
    assert.deepEqual(hosts, ['api.openai.com:443', 'chatgpt.com:443', 'auth.openai.com:443']);
    assert.ok(!('OPENCODE_DISABLE_DEFAULT_PLUGINS' in (await commandOf('opencode', shared)).env));
  });
  test("is not offered for Claude's login in the macOS Keychain", async (t) => {
    const { platform } = process;
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    t.after(() => Object.defineProperty(process, 'platform', { value: platform }));
    const [remedy] = (await accessOf('claude-code', shared)).problems;
    assert.match(remedy, /Keychain.*claude setup-token.*CLAUDE_CODE_OAUTH_TOKEN/);
    const [withNone] = (await accessOf('claude-code')).problems;
    assert.match(withNone, /or CLAUDE_CODE_OAUTH_TOKEN\.$/);
  });
});

describe('a cloud that is turned on', () => {
  const bedrock = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1' };
  const keys = { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret', AWS_SESSION_TOKEN: 't' };
  const vertex = { CLAUDE_CODE_USE_VERTEX: '1', ANTHROPIC_VERTEX_PROJECT_ID: 'p' };
  const credentials = { type: 'authorized_user', refresh_token: 'google-refresh' };

  test("gives Claude one Bedrock login, its region's hosts, and no Anthropic key", async () => {
    const env = { ...bedrock, ...keys, ANTHROPIC_API_KEY: 'for-the-provider' };
    const access = await accessOf('claude-code', { env });
    assert.deepEqual([access.env, access.problems], [{ ...bedrock, ...keys }, []]);
    assert.equal(access.hosts[0], 'bedrock-runtime.eu-west-1.amazonaws.com:443');
    const token = { AWS_BEARER_TOKEN_BEDROCK: 'token' };
    const withToken = await accessOf('claude-code', { env: { ...env, ...token } });
    assert.deepEqual(withToken.env, { ...bedrock, ...token });
  });
  test('is not used by a candidate that names a key', async () => {
    const env = { ...bedrock, ...keys, ANTHROPIC_API_KEY: 'for-the-provider' };
    const access = await accessOf('claude-code', { env, passEnv: ['ANTHROPIC_API_KEY'] });
    assert.deepEqual(
      [Object.keys(access.env), access.hosts[0]],
      [['ANTHROPIC_API_KEY'], ANTHROPIC],
    );
  });
  test('is reached through its gateway, if the environment names one', async () => {
    const env = {
      ...bedrock,
      CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1',
      ANTHROPIC_BEDROCK_BASE_URL: GATEWAY,
    };
    const access = await accessOf('claude-code', { env: { ...env, ...keys } });
    assert.deepEqual([access.env, access.hosts, access.problems], [env, [GATEWAY], []]);
  });
  test("gives Claude on Vertex a copy of Google's credentials, and is metered", async () => {
    const env = { ...vertex, CLOUD_ML_REGION: 'global', VERTEX_REGION_CLAUDE_HAIKU_4_5: 'eu' };
    const access = await accessOf('claude-code', {
      env: { ...env, GOOGLE_APPLICATION_CREDENTIALS: '~/key.json' },
      files: { 'key.json': credentials },
    });
    assert.deepEqual([access.env, access.billing, access.problems], [env, 'metered', []]);
    assert.deepEqual(access.hosts.slice(0, 2), [
      'aiplatform.googleapis.com:443',
      'aiplatform.eu.rep.googleapis.com:443',
    ]);
    assert.equal(access.secrets.mask('google-refresh'), '[masked]');
  });
  test('gives Gemini on Vertex its key', async () => {
    const env = { GOOGLE_GENAI_USE_VERTEXAI: 'true', GOOGLE_API_KEY: 'key' };
    const access = await accessOf('gemini', {
      env: { ...env, GEMINI_API_KEY: 'for-the-provider' },
    });
    assert.deepEqual([access.env, access.hosts], [env, ['aiplatform.googleapis.com:443']]);
  });
  test('says what it lacks', async () => {
    for (const [agent, env, remedy] of [
      ['claude-code', { ...bedrock, AWS_PROFILE: 'work' }, /aws configure export-credentials/],
      ['claude-code', { ...bedrock, ...keys, AWS_REGION: '' }, /Set AWS_REGION/],
      ['claude-code', vertex, /CLOUD_ML_REGION/],
      [
        'claude-code',
        { ...vertex, CLOUD_ML_REGION: 'us-east5' },
        /gcloud auth application-default/,
      ],
      ['gemini', { GOOGLE_GENAI_USE_VERTEXAI: 'true' }, /GOOGLE_CLOUD_PROJECT/],
    ]) {
      assert.match((await accessOf(agent, { env })).problems[0], remedy);
    }
  });
});
