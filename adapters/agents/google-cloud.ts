import type { Environment } from '../system/process.ts';
import type { CloudNeeds } from './login.ts';

const DEFAULT_CREDENTIALS = 'application_default_credentials.json';

export function vertexHostOf(region: string): string {
  if (region === 'global') return 'aiplatform.googleapis.com:443';
  if (region === 'us' || region === 'eu') return `aiplatform.${region}.rep.googleapis.com:443`;
  return `${region}-aiplatform.googleapis.com:443`;
}

/** Google's Application Default Credentials: a service account's key, or what gcloud has saved. */
export function googleCredentials(env: Environment): Pick<CloudNeeds, 'file' | 'loginHosts'> {
  const moved = env.GOOGLE_APPLICATION_CREDENTIALS
    ? { variable: 'GOOGLE_APPLICATION_CREDENTIALS', path: '' }
    : { variable: 'CLOUDSDK_CONFIG', path: DEFAULT_CREDENTIALS };
  return {
    file: {
      path: `.config/gcloud/${DEFAULT_CREDENTIALS}`,
      moved,
      remedy: 'Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS.',
    },
    loginHosts: ['oauth2.googleapis.com:443', 'www.googleapis.com:443'],
  };
}
