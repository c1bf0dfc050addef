import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listFiles } from '../../system/folders.ts';
import { quote, shellWords } from '../../text/shell.ts';
import type { Dependencies } from '../dependencies.ts';
import type { InstalledPlaces, Rebuild } from '../ecosystem.ts';
import { ANSWERS, askBackend } from './backend.ts';
import { buildRequirements } from './install.ts';
import { projectFile } from './pyproject.ts';

/** Every installer records where a package came from, if not from an index (PEP 610). */
const ORIGIN_FILE =
  /^(.+)\/lib\/python[^/]*\/site-packages\/([^/-]+)-[^/]*\.dist-info\/direct_url\.json$/;
const COMPILED = /\.(so|pyd)$/;
const BUILD_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const WHEELS = '"$BAKEOFF_DEPS/wheels"';

interface Origin {
  url: string;
  dir_info?: { editable?: boolean };
}

interface Installed extends Origin {
  name: string;
  /** That of its virtualenv, as a word for the shell. */
  python: string;
}

/** The packages that an install copied or compiled from the project's folders. */
export function findOwnInstalls(places: InstalledPlaces): Rebuild[] {
  const installed = [
    ...readOrigins(places.host.deps, '"$BAKEOFF_DEPS"'),
    ...readOrigins(places.host.workspace, quote(fromCwd(places, '.'))),
  ];
  return installed.flatMap((one) => findRebuild(one, places) ?? []);
}

/** `inShell` is how a step names `folder`. */
function readOrigins(folder: string, inShell: string): Installed[] {
  return listFiles(folder, isOfNode)
    .sort()
    .flatMap((path) => {
      const [, virtualenv, name] = path.match(ORIGIN_FILE) ?? [];
      if (!virtualenv || !name || !existsSync(join(folder, virtualenv, 'pyvenv.cfg'))) return [];
      const origin = JSON.parse(readFileSync(join(folder, path), 'utf8')) as Origin;
      return { ...origin, name, python: `${inShell}/${quote(virtualenv)}/bin/python` };
    });
}

function findRebuild(
  { url, dir_info, name, python }: Installed,
  places: InstalledPlaces,
): Rebuild | undefined {
  const folder = dir_info && (posix.relative(places.workspace, fileURLToPath(url)) || '.');
  if (!folder || folder.startsWith('..')) return undefined;
  const onHost = join(places.host.workspace, folder);
  if (!existsSync(onHost)) return undefined;
  const files = listFiles(onHost, (path) => isOfNode(path) || path.endsWith('site-packages'));
  // An editable package is read from the tree, unless part of it is compiled.
  if (dir_info.editable && !files.some((path) => COMPILED.test(path))) return undefined;

  const pip = `${python} -m pip --quiet`;
  const fetchTools = fetchBuildTools(pip, readProject(onHost), fromCwd(places, folder));
  const source = shellWords([
    ...(dir_info.editable ? ['--editable'] : []),
    fromCwd(places, folder),
  ]);
  const built = files.filter((path) => COMPILED.test(path) || path.startsWith('build/'));
  return {
    downloads: [`{ ${pip} --version || ${python} -m ensurepip; } && ${fetchTools}`],
    outputs: built.map((path) => posix.join('workspace', folder, path)),
    steps: [
      `${pip} uninstall --yes ${quote(name)}; ${pip} install --no-deps --find-links ${WHEELS} ${source}`,
    ],
  };
}

function isOfNode(path: string): boolean {
  return path.endsWith('node_modules');
}

function readProject(folder: string): Dependencies {
  const paths = BUILD_FILES.filter((name) => existsSync(join(folder, name)));
  const files = new Map(paths.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
  return { files, paths, cwd: '.' };
}

/** A command that keeps, as wheels, what it takes to build the project in `root`. */
function fetchBuildTools(pip: string, project: Dependencies, root: string): string {
  const fetch = `${pip} wheel --wheel-dir ${WHEELS} ${shellWords(buildRequirements(project))}`;
  if (!projectFile(project, 'setup.py').includes('setup_requires')) return fetch;
  const ask = askBackend(project, { installer: `${pip} install`, root });
  return `{ ${ask} || true; } && ${fetch} -r ${ANSWERS.build}`;
}

/** With "./" in front, or pip would take it for a package's name. */
function fromCwd({ cwd }: InstalledPlaces, path: string): string {
  return `./${posix.relative(cwd, path)}`;
}
