import { posix } from 'node:path';
import type { Script } from '../../ci/job.ts';
import { shellWords } from '../../text/shell.ts';
import { listOf, type Table, tableOf, textOf, variablesOf } from '../../text/values.ts';
import { type Call, programOf, scriptOf } from '../calls.ts';
import type { Dependencies } from '../dependencies.ts';
import { readToml } from '../toml.ts';
import { projectFile, readPyProject } from './pyproject.ts';
import { followTox } from './tox.ts';

/** A noxfile is a program, so it is run, against a stand-in for nox. */
const OBSERVE_NOX = '"$BAKEOFF_PYTHON" "$BAKEOFF_GUEST/observe_nox.py"';

/** What a developer would type to run the tests. */
export function testScripts({ paths }: Dependencies): Script[] {
  const commands = [
    ['tox'],
    ['nox'],
    ['hatch', 'run', 'test'],
    ['pdm', 'run', 'test'],
    ['poe', 'test'],
  ];
  const isPython = paths.some((path) =>
    /^(tox\.(ini|toml)|noxfile\.py|pyproject\.toml)$/.test(path),
  );
  return isPython ? commands.map((argv) => scriptOf({ argv, cwd: '.', env: {} })) : [];
}

/** The scripts that tox, nox, Hatch, PDM or Poe would start. */
export async function followCall(call: Call, tree: Dependencies): Promise<Script[]> {
  const { argv, cwd, env } = call;
  const program = programOf(argv[0]);
  const here = { ...tree, cwd };
  const tools: Table = readPyProject(here).tool ?? {};
  if (program === 'tox') return followTox(call, tree);
  if (program === 'nox' && tree.paths.includes(posix.join(cwd, 'noxfile.py')))
    return [{ text: `${OBSERVE_NOX} ${shellWords(argv.slice(1))}`, cwd, env }];
  if (program === 'hatch' && argv[1] === 'run')
    return followHatch(
      call,
      tableOf(readToml(projectFile(here, 'hatch.toml') || undefined) ?? tools.hatch),
    );
  if (program === 'pdm') return followTask(call, tableOf(tableOf(tools.pdm).scripts));
  return program === 'poe' ? followTask(call, tableOf(tableOf(tools.poe).tasks)) : [];
}

function followHatch({ argv, cwd, env }: Call, { envs }: Table): Script[] {
  const [target = '', ...rest] = argv.slice(2).filter((word) => !word.startsWith('+'));
  const [script = '', name = 'default'] = target.split(':').reverse();
  const settings = {
    ...tableOf(tableOf(envs).default),
    ...tableOf(tableOf(envs)[name.split('.')[0] ?? '']),
  };
  const written = listOf(tableOf(settings.scripts)[script]).map(textOf);
  if (written.length === 0 && !target.includes(':')) return [];
  const commands = (written.length > 0 ? written : [`${script} {args}`]).map((command) =>
    command.replace(/\{args:?([^}]*)\}/g, (_, usual: string) => shellWords(rest) || usual),
  );
  const features = listOf(settings.features).join(',');
  const packages = [
    features ? `.[${features}]` : '.',
    ...listOf(settings.dependencies).map(textOf),
  ];
  const text = [shellWords(['pip', 'install', ...packages]), ...commands].join('\n');
  return [{ text, cwd, env: { ...env, ...variablesOf(settings['env-vars']) } }];
}

function followTask({ argv, cwd, env }: Call, tasks: Table): Script[] {
  const start = argv.findIndex((word) => Object.hasOwn(tasks, word));
  if (start < 0) return [];
  const written = tasks[argv[start] ?? ''];
  const task = tableOf(written);
  const command = listOf(task.cmd ?? task.shell ?? written)
    .map(textOf)
    .join(' ');
  const text = `${command.replace(/\{args:?([^}]*)\}/g, '$1').trim()} ${shellWords(argv.slice(start + 1))}`;
  return [{ text, cwd, env: { ...env, ...variablesOf(task.env) } }];
}
