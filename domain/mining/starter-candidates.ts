import { stringify } from 'yaml';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { commentedOut } from './starter-files.ts';

interface StarterCandidate {
  key: string;
  agent: string;
  model: string;
  max_cost_usd: number;
}

/** Each maker's current model for daily work. The price list must have it, or no cap would hold. */
export const STARTER_MODELS = {
  anthropic: 'claude-sonnet-5-5',
  openai: 'gpt-6.1-sol',
  google: 'gemini-3.1-pro-preview',
};

/** As GitHub spells it. */
export const GITHUB_MODEL = 'claude-sonnet-5.5';

const CAP_USD = 3;

/** A candidate for each agent's program on PATH. */
export function candidatesOnPath(): StarterCandidate[] {
  const installed = Object.entries(candidatesByProgram()).filter(([name]) => findProgram(name));
  return installed.map(([, candidate]) => candidate);
}

export function candidatesText(candidates: StarterCandidate[]): string {
  if (candidates.length > 0)
    return `# The agents that were found on PATH.\n${stringify({ candidates })}`;
  const example = commentedOut(stringify([candidatesByProgram().claude]));
  const heading = '# No agent was found on PATH. Install one, and list it like this.';
  return `${heading}\ncandidates:\n${example}`;
}

function candidatesByProgram(): Record<string, StarterCandidate> {
  const usual = `anthropic/${STARTER_MODELS.anthropic}`;
  const withoutGitHub = process.env.COPILOT_GITHUB_TOKEN ? undefined : findModel();
  return {
    claude: starter('sonnet', 'claude-code', STARTER_MODELS.anthropic),
    codex: starter('gpt', 'codex', STARTER_MODELS.openai),
    gemini: starter('gemini', 'gemini', STARTER_MODELS.google),
    opencode: starter('opencode', 'opencode', findModel('GOOGLE_GENERATIVE_AI_API_KEY') ?? usual),
    pi: starter('pi', 'pi', findModel('GEMINI_API_KEY') ?? usual),
    copilot: starter('copilot', 'copilot', withoutGitHub ?? GITHUB_MODEL),
  };
}

function starter(key: string, agent: string, model: string): StarterCandidate {
  return { key, agent, model, max_cost_usd: CAP_USD };
}

/** For an agent that takes any maker's model: that of a maker whose key is exported. */
function findModel(googleKey?: string): string | undefined {
  const { env } = process;
  if (env.ANTHROPIC_API_KEY) return `anthropic/${STARTER_MODELS.anthropic}`;
  if (env.OPENAI_API_KEY) return `openai/${STARTER_MODELS.openai}`;
  return googleKey && env[googleKey] ? `google/${STARTER_MODELS.google}` : undefined;
}
