import { posix } from 'node:path';
import { parentsOf } from '../../system/folders.ts';
import type { Dependencies } from '../dependencies.ts';
import { type DetectedSettings, isImported, type KnownRunner } from '../detected.ts';
import { nearestPackage, type PackageJson, readPackage } from './package-json.ts';

const USES_BUILT_OUTPUT = /(\bfrom |require\()['"][./]+\/(dist|build|distribution)\b/;

/** A project's setting holds for its older commits too, which may have no such script. */
const BUILD = 'npm run build --if-present';

interface Package {
  folder: string;
  json: PackageJson;
}

/** Goes by the runner that a test imports, or else by one that its package depends on. */
export function detectNode(
  tree: Dependencies,
  file: string,
  text: string,
  runners: KnownRunner[],
): DetectedSettings | undefined {
  const packages = packagesAround(tree, file);
  const installed = packages.flatMap(({ json }) =>
    runners.filter(({ name }) => json.devDependencies?.[name]),
  );
  const runner = runners.find((one) => isImported(one, text)) ?? installed[0];
  if (!runner) return undefined;

  const tested = packages.filter(({ json }) => json.scripts?.test);
  const owner =
    tested.findLast((one) => runsSeveralProjects(tree, one)) ?? tested[0] ?? packages.at(-1);
  return {
    runner: runner.name,
    cwd: owner?.folder === '.' ? undefined : owner?.folder,
    build: USES_BUILT_OUTPUT.test(text) && owner?.json.scripts?.build ? BUILD : undefined,
  };
}

/** Then its members' own settings may work only when they are run from there. */
function runsSeveralProjects(
  { setupFiles = new Map() }: Dependencies,
  { folder }: Package,
): boolean {
  const own = [...setupFiles].filter(([path]) => posix.dirname(path) === folder);
  return own.some(
    ([path, text]) =>
      /\.(workspace|projects)\./.test(path) || /\b(projects|workspace): *\[/.test(text),
  );
}

/** The tests may import a sibling package by its name, or generated code. */
export function optionalBuild(tree: Dependencies): string | undefined {
  return nearestPackage(tree)?.scripts?.build ? BUILD : undefined;
}

/** The nearest comes first. */
function packagesAround(tree: Dependencies, file: string): Package[] {
  return ['.', ...parentsOf(file)].reverse().flatMap((folder) => {
    const json = readPackage(tree.files.get(posix.join(folder, 'package.json')));
    return json ? [{ folder, json }] : [];
  });
}
