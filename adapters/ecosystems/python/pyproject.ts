import { posix } from 'node:path';
import type { Dependencies } from '../dependencies.ts';
import { only, readToml } from '../toml.ts';
import { type Ini, readIni } from './ini.ts';

/** A dependency group may include another. */
type GroupItem = string | { 'include-group'?: string };

type PoetryDependency =
  | string
  | { version?: string; extras?: string[]; optional?: boolean; markers?: string; python?: string };
export type PoetryTable = Record<string, PoetryDependency | PoetryDependency[]>;

type HatchList = 'dependencies' | 'extra-dependencies' | 'features' | 'dependency-groups';

export interface HatchSettings {
  envs?: Record<string, Partial<Record<HatchList, string[]>> | undefined>;
}

/** Pipenv writes a requirement much as Poetry does. */
type Pipfile = Record<'packages' | 'dev-packages', PoetryTable | undefined>;

export interface PyProject {
  'build-system'?: { requires?: string[]; 'build-backend'?: string; 'backend-path'?: string[] };
  project?: {
    name?: string;
    dynamic?: string[];
    'requires-python'?: string;
    dependencies?: string[];
    'optional-dependencies'?: Record<string, string[]>;
  };
  'dependency-groups'?: Record<string, GroupItem[]>;
  tool?: {
    uv?: {
      workspace?: { members?: string[]; exclude?: string[] };
      conflicts?: { extra?: string; group?: string }[][];
      'default-groups'?: string[] | string;
      'dev-dependencies'?: string[];
    };
    poetry?: {
      dependencies?: PoetryTable;
      'dev-dependencies'?: PoetryTable;
      group?: Record<string, { dependencies?: PoetryTable }>;
    };
    hatch?: HatchSettings;
    pdm?: { 'dev-dependencies'?: Record<string, string[]> };
    tox?: {
      legacy_tox_ini?: string;
      env_run_base?: { deps?: unknown[]; extras?: string[]; dependency_groups?: string[] };
    };
  };
}

/** The text of a file in the project's folder, or nothing. */
export function projectFile({ files, setupFiles, cwd }: Dependencies, name: string): string {
  const path = posix.join(cwd, name);
  return files.get(path) ?? setupFiles?.get(path) ?? '';
}

export function readPyProject(tree: Dependencies): PyProject {
  return readToml<PyProject>(projectFile(tree, 'pyproject.toml')) ?? {};
}

export function readSetupCfg(tree: Dependencies): Ini {
  return readIni(projectFile(tree, 'setup.cfg'));
}

export function readPipfile(tree: Dependencies): Partial<Pipfile> {
  return readToml<Pipfile>(projectFile(tree, 'Pipfile')) ?? {};
}

export function declaredByPyProject(content: PyProject): object {
  const project = {
    ...only(content.project, /^name$|dependencies$|^requires-python$/),
    version: '0.0.0',
  };
  const poetry = only(content.tool?.poetry, /dependencies$|^group$/);
  const tool = { ...only(content.tool, /^uv$/), poetry };
  return { ...only(content, /^dependency-groups$/), ...(content.project && { project }), tool };
}

/** A dependency group's requirements, with those of the groups that it includes. */
export function requirementsOfGroup(content: PyProject, name: string): string[] {
  const names = new Set([name]);
  const requirements: string[] = [];
  for (const group of names) {
    for (const item of content['dependency-groups']?.[group] ?? []) {
      if (typeof item === 'string') requirements.push(item);
      else names.add(item['include-group'] ?? name);
    }
  }
  return requirements;
}

/** Poetry's dependencies as pip writes them, less the optional ones. */
export function requirementsOfPoetry(table: PoetryTable = {}): string[] {
  return Object.entries(table).flatMap(([name, written]) => {
    if (name === 'python') return [];
    return [written].flat().flatMap((one) => poetryRequirement(name, one) ?? []);
  });
}

function poetryRequirement(name: string, written: PoetryDependency): string | undefined {
  const { version, extras, optional, markers, python } =
    typeof written === 'string'
      ? ({ version: written } as Exclude<PoetryDependency, string>)
      : written;
  // With no version it comes from a path or a repository, and the index has someone else's package.
  if (optional || version === undefined) return undefined;
  const ofPython = specifiersOf(python ?? '*').map((one) =>
    one.replace(/^(\D+)(.*)/, 'python_version $1 "$2"'),
  );
  const conditions = [...ofPython, ...(markers ? [`(${markers})`] : [])].join(' and ');
  const withExtras = extras?.length ? `${name}[${extras.join(',')}]` : name;
  return withExtras + specifiersOf(version).join(',') + (conditions && `; ${conditions}`);
}

/** pip has no "or", so alternatives set no limit. */
function specifiersOf(constraint: string): string[] {
  if (constraint.includes('|')) return [];
  return [...constraint.matchAll(/([<>=!~^]*) *(\d[\w.*+-]*)/g)].flatMap(
    ([, sign = '', version = '']) => {
      const numbers = version.split('.').map((part) => Number.parseInt(part, 10));
      if (sign === '^') return rangeUpTo(version, numbers, numbers.findIndex(Boolean));
      if (sign === '~') return rangeUpTo(version, numbers, Math.min(1, numbers.length - 1));
      return (sign === '' || sign === '=' ? '==' : sign) + version;
    },
  );
}

/** From a version, until its number at `index` goes up. -1 is the last. */
function rangeUpTo(version: string, numbers: number[], index: number): string[] {
  const limit = [...numbers.slice(0, index), (numbers.at(index) ?? 0) + 1];
  return [`>=${version}`, `<${limit.join('.')}`];
}
