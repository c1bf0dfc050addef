import { stringify } from 'yaml';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { RUNNERS } from '../../adapters/runners/index.ts';
import { STOCK_IMAGES } from '../environment/image.ts';
import { ecosystemOf } from './detect.ts';
import type { FoundImage } from './find-image.ts';

/** The copy of a repository's Dockerfile, beside the manifest. */
export const DOCKERFILE = 'Dockerfile';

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

export function commentedOut(text: string): string {
  return text.replace(/^(?=.)/gm, '  # ');
}
