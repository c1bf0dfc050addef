import { posix } from 'node:path';
import { parentsOf } from '../../folders.ts';
import type { Dependencies, DetectedSettings, KnownRunner } from '../ecosystem.ts';
import { nearestPackage, type PackageJson, readPackage } from './package-json.ts';

const USES_BUILT_OUTPUT = /(\bfrom |require\()['"][./]+\/(dist|build|distribution)\b/;

/** A project's setting holds for its older commits too, which may have no such script. */
const BUILD = 'npm run build --if-present';

interface Package {
  folder: string;
  json: PackageJson;
  /** Each command of its test scripts. */
  commands: string[];
}

/**
 * How a JavaScript or TypeScript test file is run. The package whose script calls the runner says
 * where and how.
 */
export function detectNode(
  tree: Dependencies,
  file: string,
  text: string,
  runners: KnownRunner[],
): DetectedSettings | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(file)) return undefined;
  const packages = packagesAround(tree, file);
  const runner = chooseRunner(runners, packages, text);
  if (!runner) return undefined;

  const owner = packages.find((one) => commandFor(runner, one)) ?? packages.at(-1);
  const command = (owner && commandFor(runner, owner)) ?? '';
  const needsModules = command.includes('experimental-vm-modules');
  return {
    runner: runner.name,
    cwd: owner?.folder === '.' ? undefined : owner?.folder,
    runner_args: runner.neededFlags && command.match(runner.neededFlags)?.join(' '),
    build: USES_BUILT_OUTPUT.test(text) && owner?.json.scripts?.build ? BUILD : undefined,
    env: needsModules ? { NODE_OPTIONS: '--experimental-vm-modules' } : undefined,
  };
}

/** The one that the test imports, or else one that a test script calls, or else one that is installed. */
function chooseRunner(
  runners: KnownRunner[],
  packages: Package[],
  text: string,
): KnownRunner | undefined {
  const imported = runners.find(
    ({ name, importedAs }) => importedAs?.test(text) ?? text.includes(`from '${name}'`),
  );
  const scripted = packages.flatMap((one) => runners.filter((runner) => commandFor(runner, one)));
  const installed = packages.flatMap(({ json }) =>
    runners.filter(({ name }) => json.devDependencies?.[name]),
  );
  return imported ?? scripted[0] ?? installed[0];
}

function commandFor({ name, calledAs }: KnownRunner, { commands }: Package): string | undefined {
  const call = calledAs ?? new RegExp(`(^|[\\s/_])${name}(\\.js)?(\\s|$)`);
  return commands.find((command) => call.test(command));
}

/** The tests may import a sibling package by its name, and so need it built. */
export function optionalBuild(tree: Dependencies): string | undefined {
  return nearestPackage(tree)?.scripts?.build ? BUILD : undefined;
}

/** The nearest comes first. */
function packagesAround(tree: Dependencies, file: string): Package[] {
  return ['.', ...parentsOf(file)].reverse().flatMap((folder) => {
    const json = readPackage(tree.files.get(posix.join(folder, 'package.json')));
    return json ? [{ folder, json, commands: testCommandsOf(json) }] : [];
  });
}

function testCommandsOf({ scripts = {} }: PackageJson): string[] {
  const testScripts = Object.entries(scripts).filter(([name]) => /test|unit|spec/.test(name));
  return testScripts.flatMap(([, script]) => script.split(/&&|\|\||;/));
}

/** On a Node that is too old, every commit fails for a reason that names something else. */
export async function toolchainWarning(
  tree: Dependencies,
  found: string,
): Promise<string | undefined> {
  const wanted = nearestPackage(tree)?.engines?.node;
  const { default: satisfies } = await import('semver/functions/satisfies.js');
  if (typeof wanted !== 'string' || satisfies(found, wanted)) return undefined;
  const remedy = 'Put that Node first on PATH before you mine.';
  return `package.json asks for Node ${wanted}, and PATH has ${found}. ${remedy}`;
}
