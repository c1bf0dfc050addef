import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { quote } from '../../adapters/text/shell.ts';
import type { KnownServiceName, TestSettings } from '../../manifest/types.ts';
import type { Bug } from '../bench/project.ts';
import { testCommandIn } from '../bench/prompt.ts';

const SERVICE_TITLES: Record<string, string> = {
  postgres: 'PostgreSQL',
  mysql: 'MySQL',
  redis: 'Redis',
  mongodb: 'MongoDB',
} satisfies Record<KnownServiceName, string>;

/**
 * What an agent is told of how to run the tests. `tree` is the commit that the settings are for. The
 * agent's workspace has `env` already, and is built.
 */
export function notesFor(
  settings: DetectedSettings,
  tree: Dependencies = { files: new Map(), paths: [], cwd: '.' },
): string | undefined {
  const { cwd = '.', runner_args: args = '', env = {}, build, services = [] } = settings;
  const plain = runnerNamed(settings.runner)?.plain;
  const setup = { args, env, tree: { ...tree, cwd } };
  const command = plain?.write(setup);
  if (!command) return undefined;
  const inFolder = (script: string): string =>
    cwd === '.' ? `\`${script}\`` : `\`cd ${quote(cwd)} && ${script}\``;
  // With services, the build may fill them, and that is not for doing twice.
  const isRepeatable = build && services.length === 0 && !build.includes('\n');
  const sentences = [
    `Run the tests with ${inFolder(command)}.`,
    isRepeatable && `If they need your change built, first run ${inFolder(build)}.`,
    describeServices(services.map((one) => (typeof one === 'string' ? one : one.name))),
    plain?.advise?.(setup),
  ];
  return sentences.filter(Boolean).join(' ');
}

/** A bug's own notes, if its tests run in another way than today's. A command that a person wrote stands. */
export function notesForBug(
  { project, settings }: Bug,
  trees: { head: Dependencies; own: Dependencies },
): string | undefined {
  const told = testCommandIn(project.notes);
  const own = commandFor(settings, trees.own);
  if (!told || !own || own === told || told !== commandFor(project.settings, trees.head))
    return undefined;
  return project.notes?.replace(`\`${told}\``, () => `\`${own}\``);
}

function commandFor(settings: TestSettings, tree: Dependencies): string | undefined {
  const { runner = '', runnerArgs, cwd, env } = settings;
  return testCommandIn(notesFor({ runner, runner_args: runnerArgs, cwd, env }, tree));
}

function describeServices(names: string[]): string | undefined {
  const titles = [...new Set(names)].map((name) => SERVICE_TITLES[name] ?? `\`${name}\``);
  if (titles.length === 0) return undefined;
  const list = new Intl.ListFormat('en-GB').format(titles);
  return `${list} ${titles.length === 1 ? 'is' : 'are'} running.`;
}
