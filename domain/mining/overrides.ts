import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { canonical } from '../../cache/digest.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { TestSettings } from '../../manifest/types.ts';
import type { Setup } from './detect.ts';
import { placeOf } from './neighbours.ts';

const COMMANDS = { runner_args: 'runnerArgs', build: 'build', install: 'install' } as const;

/**
 * What a commit's entry must say of its settings: only what differs from today's tree, so that the
 * user's own settings hold wherever they can.
 */
export function overridesOf(
  project: TestSettings,
  { guess, observedIn }: Setup,
  head: Setup,
): BugEntry {
  if (!guess) return {};
  const today: Partial<DetectedSettings> = (project.runner && head.guess) || {};
  const isElsewhere = placeOf(guess) !== placeOf(today) && placeOf(guess) !== placeOf(project);
  // With nothing observed, a commit says nothing against the project's flags.
  if (!isElsewhere && !observedIn)
    return guess.build && !project.build ? { build: guess.build } : {};

  const commands = Object.entries(COMMANDS).flatMap(([key, setting]) => {
    const [own, usual] = [guess, today].map((one) => one[key as keyof typeof COMMANDS]);
    const isOutdated =
      own !== usual && (project[setting] === usual || project[setting] === undefined);
    return (isElsewhere || isOutdated) && own !== project[setting] ? [[key, own ?? '']] : [];
  });
  const env = Object.entries(guess.env ?? {}).filter(
    ([name, value]) => today.env?.[name] !== value,
  );
  return {
    runner: isElsewhere && guess.runner !== project.runner ? guess.runner : undefined,
    cwd: isElsewhere && (guess.cwd ?? '.') !== project.cwd ? (guess.cwd ?? '.') : undefined,
    ...Object.fromEntries(commands),
    // A command in place of a runner is for the tests that have none.
    test_cmd: !project.runner && project.suiteCommand ? '' : undefined,
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    services: withoutVersions(guess) === withoutVersions(today) ? undefined : guess.services,
  };
}

/** Another version of a server is not worth a download. */
function withoutVersions({ services = [] }: Partial<DetectedSettings>): string {
  const whole = services.map((one) => (typeof one === 'string' ? { name: one } : one));
  return canonical(whole.map((one) => ({ ...one, version: undefined })));
}
