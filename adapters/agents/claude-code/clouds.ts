import type { Environment } from '../../system/process.ts';
import { googleCredentials, vertexHostOf } from '../google-cloud.ts';
import { type Cloud, isOn } from '../login.ts';

const AWS_KEYS = ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'];

/** ~/.aws is not shared, since it holds every profile. */
const NO_AWS_LOGIN =
  'there is no login for Bedrock. Set AWS_BEARER_TOKEN_BEDROCK, or export the keys that ' +
  '"aws configure export-credentials --format env" prints.';

export const BEDROCK: Cloud = {
  variable: 'CLAUDE_CODE_USE_BEDROCK',
  address: 'ANTHROPIC_BEDROCK_BASE_URL',

  needs(env) {
    const region = env.AWS_REGION || env.AWS_DEFAULT_REGION;
    const login = awsLoginIn(env);
    const noRegion = region ? undefined : 'Bedrock needs a region. Set AWS_REGION.';
    return {
      variables: ['AWS_REGION', 'AWS_DEFAULT_REGION', ...(login ?? [])],
      hosts: ['bedrock-runtime', 'bedrock'].map((name) => `${name}.${region}.amazonaws.com:443`),
      problem: login ? noRegion : NO_AWS_LOGIN,
    };
  },
};

/** The variables of one login. None is needed by a gateway that logs in to AWS itself. */
function awsLoginIn(env: Environment): string[] | undefined {
  if (isOn(env.CLAUDE_CODE_SKIP_BEDROCK_AUTH)) return ['CLAUDE_CODE_SKIP_BEDROCK_AUTH'];
  if (env.AWS_BEARER_TOKEN_BEDROCK) return ['AWS_BEARER_TOKEN_BEDROCK'];
  return env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY ? AWS_KEYS : undefined;
}

export const VERTEX: Cloud = {
  variable: 'CLAUDE_CODE_USE_VERTEX',
  address: 'ANTHROPIC_VERTEX_BASE_URL',

  needs(env) {
    const forOneModel = Object.keys(env).filter((name) => name.startsWith('VERTEX_REGION_CLAUDE_'));
    const regions = ['CLOUD_ML_REGION', ...forOneModel];
    const isComplete = env.ANTHROPIC_VERTEX_PROJECT_ID && env.CLOUD_ML_REGION;
    const skipsLogin = isOn(env.CLAUDE_CODE_SKIP_VERTEX_AUTH);
    const gateway = skipsLogin ? ['CLAUDE_CODE_SKIP_VERTEX_AUTH'] : [];
    return {
      ...(!skipsLogin && googleCredentials(env)),
      variables: ['ANTHROPIC_VERTEX_PROJECT_ID', ...regions, ...gateway],
      hosts: regions.flatMap((name) => env[name] || []).map(vertexHostOf),
      problem: isComplete
        ? undefined
        : 'Vertex needs a project and a region. Set ANTHROPIC_VERTEX_PROJECT_ID and CLOUD_ML_REGION.',
    };
  },
};
