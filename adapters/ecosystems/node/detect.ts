import { posix } from 'node:path';
import { parentsOf } from '../../folders.ts';
import type { Dependencies, DetectedSettings } from '../ecosystem.ts';
import { nearestPackage, type PackageJson, readPackage } from './package-json.ts';

const PACKAGED_RUNNERS = ['vitest', 'jest', 'ava', 'mocha', 'tape'];
const RUNNERS = [...PACKAGED_RUNNERS, 'node-test'];
const NODE_TEST = /\b(node|tsx)\b[^&|;]* --test\b|\bborp\b/;
const USES_BUILT_OUTPUT = /(\bfrom |require\()['"][./]+\/(dist|build|distribution)\b/;

/** A project's setting holds for its older commits too, which may have no such script. */
const BUILD = 'npm run build --if-present';

/** The flags of a package's test script that its tests cannot do without. */
const NEEDED_FLAGS: Record<string, RegExp> = {
  mocha: /(--require|-r|--ui|-u|--loader|--import|--config|--timeout|-t)[ =][^\s&|;]+/g,
  tape: /(--require|-r) [^\s&|;]+/g,
  jest: /(--config|-c|--env)[ =][^\s&|;]+/g,
  vitest: /(--config|-c|--environment)[ =][^\s&|;]+|--globals/g,
  'node-test': /(--import|--loader|--require)[ =][^\s&|;]+|--expose-gc/g,
};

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
): DetectedSettings | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(file)) return undefined;
  const packages = packagesAround(tree, file);
  const runner = importedRunner(text) ?? scriptedRunner(packages) ?? installedRunner(packages);
  if (!runner) return undefined;

  const owner = packages.find((one) => commandFor(runner, one)) ?? packages.at(-1);
  const command = (owner && commandFor(runner, owner)) ?? '';
  const flags = NEEDED_FLAGS[runner];
  return {
    runner,
    cwd: owner?.folder === '.' ? undefined : owner?.folder,
    runner_args: flags && command.match(flags)?.join(' '),
    build: USES_BUILT_OUTPUT.test(text) && owner?.json.scripts?.build ? BUILD : undefined,
    env: command.includes('experimental-vm-modules')
      ? { NODE_OPTIONS: '--experimental-vm-modules' }
      : undefined,
  };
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

function commandFor(runner: string, { commands }: Package): string | undefined {
  const call =
    runner === 'node-test' ? NODE_TEST : new RegExp(`(^|[\\s/_])${runner}(\\.js)?(\\s|$)`);
  return commands.find((command) => call.test(command));
}

function importedRunner(text: string): string | undefined {
  if (/['"]node:test['"]/.test(text)) return 'node-test';
  return PACKAGED_RUNNERS.find((runner) => text.includes(`from '${runner}'`));
}

function scriptedRunner(packages: Package[]): string | undefined {
  return packages.flatMap((one) => RUNNERS.filter((runner) => commandFor(runner, one)))[0];
}

function installedRunner(packages: Package[]): string | undefined {
  return packages.flatMap(({ json }) =>
    PACKAGED_RUNNERS.filter((runner) => json.devDependencies?.[runner]),
  )[0];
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
