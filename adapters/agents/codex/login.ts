import type { Login } from '../login.ts';

export const CODEX_LOGIN: Login = {
  keys: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  subscriptions: ['CODEX_ACCESS_TOKEN'],
  gateway: { address: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' },
  file: {
    path: '.codex/auth.json',
    moved: { variable: 'CODEX_HOME', path: 'auth.json' },
    renewal: {
      fields: ['tokens', 'last_refresh'],
      refreshToken: 'tokens.refresh_token',
      expiry: 'tokens.access_token',
    },
    // Its older releases wrote no mode.
    isMetered: ({ auth_mode: mode, OPENAI_API_KEY: key }) =>
      mode ? /api_?key$/i.test(String(mode)) : Boolean(key),
  },
};
