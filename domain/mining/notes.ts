import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { DetectedSettings } from '../../adapters/ecosystems/ecosystem.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { quote } from '../../adapters/text/shell.ts';
import type { KnownServiceName, TestSettings } from '../../manifest/types.ts';
import type { Bug } from '../bench/project.ts';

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
  const command = runnerNamed(settings.runner)?.plain.write({ args, env, tree: { ...tree, cwd } });
  if (!command) return undefined;
  const inFolder = (script: string): string =>
    cwd === '.' ? `\`${script}\`` : `\`cd ${quote(cwd)} && ${script}\``;
  const sentences = [
    `Run the tests with ${inFolder(command)}.`,
    build && `If they need your change built, first run ${inFolder(build)}.`,
    describeServices(services.map((one) => (typeof one === 'string' ? one : one.name))),
  ];
  return sentences.filter(Boolean).join(' ');
}

/** A bug's own notes, if its tests run in another way than today's. Notes that a person wrote stand. */
export function notesForBug(
  { project, settings }: Bug,
  trees: { head: Dependencies; own: Dependencies },
): string | undefined {
  if (!project.notes || project.notes !== notesFor(asWritten(project.settings), trees.head))
    return undefined;
  const notes = notesFor(asWritten(settings), trees.own);
  return notes === project.notes ? undefined : notes;
}

function asWritten({
  runner = '',
  runnerArgs,
  cwd,
  build,
  env,
  services,
}: TestSettings): NotedSettings {
  return { runner, runner_args: runnerArgs, cwd, build, env, services };
}

function describeServices(names: string[]): string | undefined {
  const titles = [...new Set(names)].map((name) => SERVICE_TITLES[name] ?? `\`${name}\``);
  if (titles.length === 0) return undefined;
  const list = new Intl.ListFormat('en-GB').format(titles);
  return `${list} ${titles.length === 1 ? 'is' : 'are'} running.`;
}
