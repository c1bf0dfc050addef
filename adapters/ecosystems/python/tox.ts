import { posix } from 'node:path';
import type { Script } from '../../ci/job.ts';
import { isInside } from '../../system/folders.ts';
import { shellWords } from '../../text/shell.ts';
import { tableOf, type Variables, variablesOf } from '../../text/values.ts';
import { type Call, valuesOf } from '../calls.ts';
import type { Dependencies } from '../dependencies.ts';
import { readToml } from '../toml.ts';
import { type Ini, readIni } from './ini.ts';
import { projectFile, readPyProject } from './pyproject.ts';

/** The lines of a setting of one tox environment. */
type Settings = (key: string) => string[];

const CONDITION = /^([\w!{},.-]+): +(.*)/;

/** What tox would install and run. It cannot be asked, since it is not installed yet. */
export function followTox({ argv, cwd, env }: Call, tree: Dependencies): Script[] {
  const dashes = argv.indexOf('--');
  const given = dashes < 0 ? '' : shellWords(argv.slice(dashes + 1));
  const [name = ''] = (valuesOf(argv, /^-e$/)[0] ?? env.TOXENV ?? '').split(',');
  const written = readSettings({ ...tree, cwd }, name);
  const lines: Settings = (key) => written(key).map((line) => substitute(line, given, env));
  const own = variablesOf(lines('set_env').map((line) => line.replace(/ *= */, '=')));
  const asked = posix.join(cwd, lines('change_dir')[0] ?? '.');
  const folder = tree.paths.some((path) => isInside(path, asked)) ? asked : cwd;
  const commands = [...lines('commands_pre'), ...lines('commands')].map((line) =>
    line.replace(/^- */, ''),
  );
  if (commands.length === 0) return [];
  return [
    { text: installOf(lines), cwd, env },
    { text: commands.join('\n'), cwd: folder, env: { ...env, ...own } },
  ];
}

function installOf(lines: Settings): string {
  const names = (key: string): string[] => lines(key).flatMap((line) => line.split(/, */));
  const packages = lines('deps').flatMap((line) => line.match(/^(-[rc]) *(.+)/)?.slice(1) ?? line);
  const groups = names('dependency_groups').flatMap((group) => ['--group', group]);
  const extras = names('extras').join(',');
  return shellWords(['pip', 'install', extras ? `.[${extras}]` : '.', ...packages, ...groups]);
}

function readSettings(tree: Dependencies, name: string): Settings {
  const inToml = tableOf(
    readToml(projectFile(tree, 'tox.toml') || undefined) ?? readPyProject(tree).tool?.tox,
  );
  const ini = projectFile(tree, 'tox.ini') || String(inToml.legacy_tox_ini ?? '');
  if (ini) return (key) => iniSetting(readIni(ini.replace(/\\\r?\n/g, ' ')), name, key);
  const table = { ...tableOf(inToml.env_run_base), ...tableOf(tableOf(inToml.env)[name]) };
  return (key) => tomlLines(table[key]);
}

function tomlLines(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (!Array.isArray(value)) return Object.entries(tableOf(value)).map((pair) => pair.join('='));
  const isText = (word: unknown): word is string => typeof word === 'string';
  return value.flatMap((item) =>
    Array.isArray(item) ? shellWords(item.filter(isText)) : [item].filter(isText),
  );
}

function iniSetting(ini: Ini, name: string, key: string): string[] {
  const sections = [ini[`testenv:${name}`], ini.testenv];
  const [lines = []] = sections
    .map((one) => one?.[key] ?? one?.[key.replace('_', '')])
    .filter(Boolean);
  const withReferences = lines.flatMap((line) => {
    const [, section, other = ''] = line.match(/^\{\[(.+)\](\w+)\}$/) ?? [];
    return section ? (ini[section]?.[other] ?? []) : line;
  });
  return withReferences.flatMap((line) => {
    const [, condition, rest = ''] = line.match(CONDITION) ?? [];
    if (!condition) return line;
    return isMet(condition, name.split('-')) ? rest : [];
  });
}

function isMet(condition: string, factors: string[]): boolean {
  const holds = (factor: string): boolean =>
    factors.includes(factor.replace('!', '')) !== factor.startsWith('!');
  return condition.split(',').some((all) => all.split('-').every(holds));
}

function substitute(line: string, given: string, env: Variables): string {
  return line
    .replace(/\{(tox_?root|toxinidir)\}/g, '.')
    .replace(/\{env_?python\}/g, 'python')
    .replace(/\{env_?bin_?dir\}\//g, '')
    .replace(/\{env:(\w+):?([^{}]*)\}/g, (_, name: string, usual: string) => env[name] ?? usual)
    .replace(/\{posargs:?([^{}]*)\}/g, (_, usual: string) => given || usual)
    .replace(/\{\w+\}/g, '.tox');
}
