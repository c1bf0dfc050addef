import { resolveAccess } from '../../domain/attempt/access.ts';
import { scratch, write } from './repo.ts';

/** An unsigned JSON Web Token of a ChatGPT account. */
export function chatGptToken(name, expiresMs) {
  const account = { chatgpt_account_id: 'account', chatgpt_plan_type: 'plus' };
  const claims = { exp: Math.floor(expiresMs / 1000), 'https://api.openai.com/auth': account };
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
  return `${encode({ alg: 'none' })}.${encode(claims)}.${name}`;
}

/** How each CLI saves a subscription whose refresh token works only once. */
export const LOGIN_FILES = {
  'claude-code': {
    path: '.claude/.credentials.json',
    contentOf: (accessToken, refreshToken, expiresAt) => ({
      claudeAiOauth: { accessToken, refreshToken, expiresAt, scopes: ['user:inference'] },
    }),
  },
  codex: {
    path: '.codex/auth.json',
    contentOf: (access, refresh_token, expires) => ({
      auth_mode: 'chatgpt',
      tokens: {
        id_token: chatGptToken('identity', expires),
        access_token: chatGptToken(access, expires),
        refresh_token,
        account_id: 'account',
      },
      last_refresh: '2026-01-01T00:00:00Z',
    }),
  },
  opencode: {
    path: '.local/share/opencode/auth.json',
    contentOf: (access, refresh, expires) => ({
      openai: { type: 'oauth', access, refresh, expires },
    }),
  },
};

/**
 * What a candidate is given on a machine that has only these variables, and these JSON files below
 * its HOME. In a variable, "~" stands for that HOME.
 */
export async function accessOf(agent, { env = {}, files = {}, ...settings } = {}) {
  const home = scratch();
  for (const [path, content] of Object.entries(files))
    write(home, { [path]: JSON.stringify(content) });
  const blank = { passEnv: [], setEnv: {}, mount: [], allowHosts: [], shareLogin: false };
  const variables = Object.entries(env).map(([name, value]) => [name, value.replace('~', home)]);
  const ours = { ...process.env };
  replaceEnvironment({ HOME: home, PATH: '', ...Object.fromEntries(variables) });
  try {
    const access = await resolveAccess({
      agent,
      bench: { options: { sandbox: 'none' } },
      ...blank,
      ...settings,
    });
    const problems = access.problems.filter(
      (problem) => !access.programs.problems.includes(problem),
    );
    const given = Object.entries(access.env).filter(([, value]) => value !== undefined);
    return { ...access, env: Object.fromEntries(given), problems, home };
  } finally {
    replaceEnvironment(ours);
  }
}

function replaceEnvironment(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}
