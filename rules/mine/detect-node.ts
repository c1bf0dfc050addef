import { posix } from 'node:path';
import type { Dependencies } from '../../adapters/ecosystems/ecosystem.ts';
import {
  nearestPackage,
  type PackageJson,
  readPackage,
} from '../../adapters/ecosystems/package-json.ts';
import { parentsOf } from '../../adapters/folders.ts';
import { ecosystemOf, type Guess } from './guess.ts';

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

/** How a JavaScript or TypeScript test file is run. The package whose script calls the runner says where and how. */
export function detectNode(tree: Dependencies, file: string, text: string): Guess | undefined {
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

/** A build that the tests may need, though none of them says so: they may import a sibling package by its name. */
export function untriedBuild(tree: Dependencies, guess: Guess | undefined): string | undefined {
  if (ecosystemOf(guess) !== 'node' || guess?.build) return undefined;
  return nearestPackage({ ...tree, cwd: guess?.cwd ?? '.' })?.scripts?.build ? BUILD : undefined;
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
