import { stringify } from 'yaml';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { RUNNERS, runnerNamed } from '../../adapters/runners/index.ts';
import { STOCK_IMAGES } from '../environment/image.ts';
import type { FoundImage } from './find-image.ts';
import { OWN_COMMAND_HINTS } from './own-command-advice.ts';

/** The copy of a repository's Dockerfile, beside the manifest. */
export const DOCKERFILE = 'Dockerfile';

/** A runner's settings, or a command that bakeoff does not know. */
export type StarterSettings = Partial<DetectedSettings> & { test_cmd?: string };

export function manifestText(
  id: string,
  repo: string,
  guess: StarterSettings | undefined,
  { image, dockerfile }: FoundImage = {},
): string {
  const container = { image, dockerfile: dockerfile && DOCKERFILE };
  const project = stringify({ project: { id, repo, ...guess, ...container } }, { lineWidth: 0 });
  return `# "bakeoff mine" adds to the bugs, and keeps your edits.
${project}${commentedOut(hintsFor(guess, Boolean(image ?? dockerfile)))}

bugs: []
`;
}

function hintsFor(guess: StarterSettings | undefined, hasImage: boolean): string {
  const stock = runnerNamed(guess?.runner)?.ecosystem.image({});
  const hints = [
    !guess && `runner: ...         # one of ${RUNNERS.map(({ name }) => name).join(', ')}`,
    !guess && 'test_cmd: ...       # or your own command, in any language',
    ...(guess?.runner ? [] : OWN_COMMAND_HINTS),
    `install: ...        # ${guess?.runner ? "by default, the package manager's own" : 'if the tests need packages'}`,
    !guess?.build && 'build: ...          # if the tests need built output',
    !hasImage &&
      stock &&
      `image: ${STOCK_IMAGES}/${stock} # for --sandbox podman or docker; the default`,
  ];
  return hints.filter(Boolean).join('\n');
}

export function commentedOut(text: string): string {
  return text.replace(/^(?=.)/gm, '  # ');
}
