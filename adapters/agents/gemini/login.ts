import type { Environment } from '../../system/process.ts';
import { googleCredentials, vertexHostOf } from '../google-cloud.ts';
import { type Cloud, isOn, type Login } from '../login.ts';

const NO_VERTEX_LOGIN =
  'there is no login for Vertex. Set GOOGLE_API_KEY, or GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION.';

const VERTEX: Cloud = {
  variable: 'GOOGLE_GENAI_USE_VERTEXAI',
  address: 'GOOGLE_VERTEX_BASE_URL',

  needs(env) {
    if (env.GOOGLE_API_KEY)
      return { variables: ['GOOGLE_API_KEY'], hosts: [vertexHostOf('global')] };
    const { GOOGLE_CLOUD_LOCATION: region } = env;
    if (!region || !(env.GOOGLE_CLOUD_PROJECT || env.GOOGLE_CLOUD_PROJECT_ID))
      return { variables: [], hosts: [], problem: NO_VERTEX_LOGIN };
    return {
      ...googleCredentials(env),
      variables: ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT_ID', 'GOOGLE_CLOUD_LOCATION'],
      hosts: [vertexHostOf(region)],
    };
  },
};

export const GEMINI_LOGIN: Login = {
  keys: ['GEMINI_API_KEY'],
  subscriptions: [],
  gateway: {
    address: 'GOOGLE_GEMINI_BASE_URL',
    key: 'GEMINI_API_KEY',
    extras: ['GEMINI_CLI_CUSTOM_HEADERS', 'GEMINI_API_KEY_AUTH_MECHANISM'],
  },
  clouds: [VERTEX],
  file: {
    path: '.gemini/oauth_creds.json',
    moved: { variable: 'GEMINI_CLI_HOME', path: '.gemini/oauth_creds.json' },
  },
};

/** What its settings call the login that it has been given. */
export function authTypeOf(env: Environment): string {
  if (isOn(env[VERTEX.variable])) return 'vertex-ai';
  return env.GEMINI_API_KEY ? 'gemini-api-key' : 'oauth-personal';
}
