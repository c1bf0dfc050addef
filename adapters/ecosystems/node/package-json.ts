import { posix } from 'node:path';
import { type Dependencies, findUp } from '../ecosystem.ts';

export interface PackageJson {
  version?: string;
  bin?: unknown;
  scripts?: Record<string, string>;
  workspaces?: unknown;
  engines?: { node?: unknown };
  packageManager?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  packages?: Record<string, PackageJson>;
}

/** Undefined for a file that is not JSON, as a test's fixture may not be. */
export function readPackage(text: string | undefined): PackageJson | undefined {
  try {
    return (JSON.parse(text ?? '') as PackageJson | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function nearestPackage(dependencies: Dependencies): PackageJson | undefined {
  return readPackage(dependencies.files.get(findUp(dependencies, ['package.json']) ?? ''));
}

/** The project's own packages, and not its tests' fixtures. */
export function packagesOf({ files }: Dependencies): { path: string; json: PackageJson }[] {
  const paths = [...files.keys()].filter((path) => posix.basename(path) === 'package.json');
  const own = paths.filter((path) => !/(^|\/)(__)?(fixtures?|node_modules)(__)?\//.test(path));
  return own.map((path) => ({ path, json: readPackage(files.get(path)) ?? {} }));
}
