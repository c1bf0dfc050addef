import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Mirror } from '../../adapters/git/mirror.ts';
import { RUNNERS } from '../../adapters/runners/index.ts';
import { listFolder } from '../../cache/files.ts';
import type { Entry } from '../../cache/ledger.ts';
import { InputError } from '../../manifest/input-error.ts';
import { suggest } from '../../manifest/nearest.ts';
import { readUserText } from '../../manifest/read-text.ts';
import type { BugSpec, Manifest, ProjectSpec } from '../../manifest/types.ts';
import { type Bench, shownPath, writeIgnoreRules } from './bench.ts';

export interface Project extends ProjectSpec {
  bench: Bench;
  manifestPath: string;
  /** The operator's checkout, from --repo-dir. */
  repoDir?: string;
  /** Its Dockerfile's content, on a machine that does not have that file. */
  dockerfileText?: string;
  mirror: Mirror;
  bugs: Bug[];
  warnings: string[];
}

export interface Bug extends BugSpec {
  bench: Bench;
  project: Project;
  mirror: Mirror;
  /** The proofs that its verdicts rest on, in the ledger. */
  proofs: Entry;
  /** "project/bug". */
  name: string;
  /** What a terminal calls it: its id, or its name where several projects are chosen. */
  label: string;
  /** The content of a standalone oracle. */
  oracleText?: string;
  /** Why the standalone oracle cannot be read. */
  problem?: string;
}

/** The manifest of each project in the bench, by the name of its folder. */
export function listManifests(bench: Bench): Map<string, string> {
  const folder = join(bench.root, 'projects');
  const found = listFolder(folder)
    .sort()
    .flatMap((name) => {
      const path = ['manifest.yaml', 'manifest.yml']
        .map((file) => join(folder, name, file))
        .find(existsSync);
      return path ? [[name, path] as const] : [];
    });
  return new Map(found);
}

/**
 * `chosen` is a comma list of the bench's projects and of paths of manifests. Without one, every
 * project is chosen.
 */
export function findManifests(bench: Bench, chosen: string | undefined): string[] {
  if (chosen && isManifestPath(chosen) && existsSync(resolve(bench.root, chosen)))
    return [resolve(bench.root, chosen)];
  const names = chosen ? chosen.split(',').map((name) => name.trim()) : projectNames(bench);
  return [...new Set(names.map((name) => findManifest(bench, name)))];
}

function findManifest(bench: Bench, name: string): string {
  if (isManifestPath(name)) return resolve(bench.root, name);
  const path = listManifests(bench).get(name);
  if (path) return path;
  throw new InputError(`There is no project "${name}". ${suggest(name, projectNames(bench))}`);
}

function isManifestPath(name: string): boolean {
  return /\.ya?ml$/.test(name);
}

function projectNames(bench: Bench): string[] {
  const names = [...listManifests(bench).keys()];
  if (names.length > 0) return names;
  const remedy = 'Run "bakeoff init <url or path>" to add one, or name the bench with -C.';
  throw new InputError(`There is no projects/<id>/manifest.yaml in ${bench.root}. ${remedy}`);
}

export async function loadProject(
  bench: Bench,
  manifestPath: string,
  repoDir?: string,
): Promise<Project> {
  const shown = shownPath(bench, manifestPath);
  const text = readUserText(manifestPath, shown);
  writeIgnoreRules(bench);
  const manifest = await bench.records.memo.getOrCompute(`manifest ${shown}\n${text}`, () =>
    readManifest(text, shown),
  );
  return projectFrom(bench, manifest, manifestPath, repoDir);
}

export async function readManifest(text: string, shown: string): Promise<Manifest> {
  const { parseManifest } = await import('../../manifest/parse-manifest.ts');
  const runners = RUNNERS.map((runner) => runner.name);
  return parseManifest(text, shown, runners);
}

export function projectFrom(
  bench: Bench,
  manifest: Manifest,
  manifestPath: string,
  repoDir?: string,
): Project {
  const project: Project = {
    ...manifest.project,
    bench,
    manifestPath,
    repoDir: repoDir && checkedFolder(resolve(bench.root, repoDir)),
    mirror: new Mirror(join(bench.cache, 'mirrors', `${manifest.project.id}.git`)),
    bugs: [],
    warnings: manifest.warnings,
  };
  project.bugs = manifest.bugs.map((spec) => bugOf(project, spec));
  return project;
}

export function bugOf(project: Project, spec: BugSpec): Bug {
  const bug = placeBug(project, spec);
  if (!spec.oracle.file) return bug;
  const path = join(dirname(project.manifestPath), spec.oracle.file.path);
  try {
    bug.oracleText = readUserText(path, shownPath(project.bench, path)).replaceAll('\r\n', '\n');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    bug.problem = `${spec.where}: the oracle of ${spec.id} cannot be read. ${error.message}`;
  }
  return bug;
}

function checkedFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new InputError(
    `--repo-dir ${path} is not a folder. Give the path of a checkout of the repository.`,
  );
}

/** The bug as a part of its project. It reads no file. */
export function placeBug(project: Project, spec: BugSpec): Bug {
  const { bench, mirror } = project;
  const name = `${project.id}/${spec.id}`;
  return {
    ...spec,
    bench,
    project,
    mirror,
    name,
    label: spec.id,
    proofs: bench.ledger.sharedEntry(`${name}/_proofs`),
  };
}
