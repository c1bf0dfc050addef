import { posix } from 'node:path';
import { parseJsonLine } from '../../text/lines.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import { readToml } from '../toml.ts';
import { projectFile } from './pyproject.ts';

interface Lockfile {
  /** uv's, for a workspace. */
  manifest?: { members?: string[] };
  package?: { name: string; version?: string; source?: Record<string, string | undefined> }[];
}

type PipfileLock = Record<'default' | 'develop', Record<string, { version?: string }> | undefined>;

export function isLockedByUv(tree: Dependencies): boolean {
  return findUp(tree, ['uv.lock']) !== undefined;
}

function readUvLock(tree: Dependencies): Lockfile {
  return readToml<Lockfile>(tree.files.get(findUp(tree, ['uv.lock']) ?? '')) ?? {};
}

export function isUvWorkspace(tree: Dependencies): boolean {
  return readUvLock(tree).manifest?.members !== undefined;
}

/** Whether uv.lock has packages from the repository's folders, other than the project in `cwd`. */
export function locksOtherFolders(tree: Dependencies): boolean {
  const root = posix.dirname(findUp(tree, ['uv.lock']) ?? '.');
  return (readUvLock(tree).package ?? []).some(({ source }) => {
    const folder = source?.editable ?? source?.directory ?? source?.path;
    return folder !== undefined && posix.join(root, folder) !== tree.cwd;
  });
}

/** The versions that Poetry, PDM or Pipenv locked, as pip's constraints. */
export function readLockedVersions(tree: Dependencies): string[] {
  const text = projectFile(tree, 'poetry.lock') || projectFile(tree, 'pdm.lock');
  const packages = readToml<Lockfile>(text)?.package ?? [];
  // With several versions, it depends on the platform which one is meant.
  const single = packages.filter(({ name, version }) =>
    packages.every((other) => other.name !== name || other.version === version),
  );
  const ofPipenv = parseJsonLine<PipfileLock>(projectFile(tree, 'Pipfile.lock'));
  return [
    ...single.flatMap(({ name, version }) => (version ? `${name}==${version}` : [])),
    ...Object.entries({ ...ofPipenv?.develop, ...ofPipenv?.default }).flatMap(
      ([name, { version }]) => (version ? name + version : []),
    ),
  ];
}
