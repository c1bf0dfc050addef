import type { Login } from '../login.ts';
import { BEDROCK, VERTEX } from './clouds.ts';

export const CLAUDE_LOGIN: Login = {
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  subscriptions: ['CLAUDE_CODE_OAUTH_TOKEN'],
  gateway: {
    address: 'ANTHROPIC_BASE_URL',
    key: 'ANTHROPIC_AUTH_TOKEN',
    extras: ['ANTHROPIC_CUSTOM_HEADERS'],
  },
  clouds: [BEDROCK, VERTEX],
  file: {
    path: '.claude/.credentials.json',
    moved: { variable: 'CLAUDE_CONFIG_DIR', path: '.credentials.json' },
    entry: 'claudeAiOauth',
    renewal: {
      fields: ['accessToken', 'refreshToken', 'expiresAt', 'refreshTokenExpiresAt'],
      refreshToken: 'refreshToken',
      expiry: 'expiresAt',
    },
    keychainRemedy: 'Run "claude setup-token", and export CLAUDE_CODE_OAUTH_TOKEN in its place.',
  },
};
