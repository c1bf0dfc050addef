import { stringify } from 'yaml';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { RUNNERS } from '../../adapters/runners/index.ts';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { STOCK_IMAGES } from '../environment/image.ts';
import { ecosystemOf } from './detect.ts';
import type { FoundImage } from './find-image.ts';

/** The copy of a repository's Dockerfile, beside the manifest. */
export const DOCKERFILE = 'Dockerfile';

interface StarterCandidate {
  key: string;
  agent: string;
  model: string;
  max_cost_usd?: number;
}

/** By the name of the agent's program. */
const STARTER_CANDIDATES = {
  claude: { key: 'sonnet', agent: 'claude-code', model: 'claude-sonnet-4-6', max_cost_usd: 3 },
  codex: { key: 'gpt', agent: 'codex', model: 'gpt-5.5' },
  gemini: { key: 'gemini', agent: 'gemini', model: 'gemini-2.5-pro' },
  opencode: {
    key: 'opencode',
    agent: 'opencode',
    model: 'anthropic/claude-sonnet-4-6',
    max_cost_usd: 3,
  },
} satisfies Record<string, StarterCandidate>;

export function candidatesOnPath(): StarterCandidate[] {
  const installed = Object.entries(STARTER_CANDIDATES).filter(([program]) => findProgram(program));
  return installed.map(([, candidate]) => candidate);
}

export function candidatesText(candidates: StarterCandidate[]): string {
  if (candidates.length > 0)
    return `# The agents that were found on PATH.\n${stringify({ candidates })}`;
  const example = commentedOut(stringify([STARTER_CANDIDATES.claude]));
  const heading = '# No agent was found on PATH. Install one, and list it like this.';
  return `${heading}\ncandidates:\n${example}`;
}

export function manifestText(
  id: string,
  repo: string,
  guess: DetectedSettings | undefined,
  { image, dockerfile }: FoundImage = {},
): string {
  const container = { image, dockerfile: dockerfile && DOCKERFILE };
  const project = stringify({ project: { id, repo, ...guess, ...container } }, { lineWidth: 0 });
  return `# "bakeoff mine" adds to the bugs, and keeps your edits.
${project}${commentedOut(hintsFor(guess, Boolean(image ?? dockerfile)))}

bugs: []
`;
}

function hintsFor(guess: DetectedSettings | undefined, hasImage: boolean): string {
  const stock = ecosystemOf(guess)?.image({});
  const hints = [
    !guess && `runner: ...         # one of ${RUNNERS.map(({ name }) => name).join(', ')}`,
    "install: ...        # by default, the package manager's own",
    !guess?.build && 'build: ...          # if the tests need built output',
    !hasImage &&
      stock &&
      `image: ${STOCK_IMAGES}/${stock} # for --sandbox podman or docker; the default`,
  ];
  return hints.filter(Boolean).join('\n');
}

function commentedOut(text: string): string {
  return text.replace(/^(?=.)/gm, '  # ');
}
