import type { Login } from '../login.ts';

export const GEMINI_LOGIN: Login = {
  keys: ['GEMINI_API_KEY'],
  subscriptions: [],
  gateway: {
    address: 'GOOGLE_GEMINI_BASE_URL',
    key: 'GEMINI_API_KEY',
    extras: ['GEMINI_CLI_CUSTOM_HEADERS', 'GEMINI_API_KEY_AUTH_MECHANISM'],
  },
  file: {
    path: '.gemini/oauth_creds.json',
    moved: { variable: 'GEMINI_CLI_HOME', path: '.gemini/oauth_creds.json' },
  },
};
