import { posix } from 'node:path';
import { parentsOf } from '../../system/folders.ts';
import type { CiJob } from '../ci.ts';
import type { Dependencies } from '../dependencies.ts';
import type { DetectedSettings, KnownRunner } from '../ecosystem.ts';
import { nearestPackage, type PackageJson, readPackage } from './package-json.ts';

const USES_BUILT_OUTPUT = /(\bfrom |require\()['"][./]+\/(dist|build|distribution)\b/;

/** A project's setting holds for its older commits too, which may have no such script. */
const BUILD = 'npm run build --if-present';

const RUNS_TESTS = /^(npm|pnpm|yarn) (run )?(test|cover)/;
const RUNS_BUILD =
  /^(?:npm|pnpm|yarn) (?:run )?(?:--?\w+ )*((?:build|compile|generate|codegen)(?!.*(?:docs|site))[\w:-]*)$/;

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
  const packages = packagesAround(tree, file);
  const runner = chooseRunner(runners, packages, text);
  if (!runner) return undefined;

  const callers = packages.filter((one) => commandFor(runner, one));
  const owner =
    callers.findLast((one) => runsSeveralProjects(tree, one)) ?? callers[0] ?? packages.at(-1);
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

/**
 * The tests may import a sibling package by its name, or generated code. This is what the project
 * itself runs before its tests, or else its build script.
 */
export function optionalBuild(tree: Dependencies): string | undefined {
  const scripts = nearestPackage(tree)?.scripts ?? {};
  const commands = [
    ...commandsBeforeTests(tree.ciJobs ?? []),
    ...(scripts.pretest ?? '').split('&&'),
  ];
  const named = commands.flatMap((command) => command.trim().match(RUNS_BUILD)?.[1] ?? []);
  const steps = [...new Set(named.length > 0 ? named : ['build'])].filter((name) => scripts[name]);
  return steps.map((name) => `npm run ${name} --if-present`).join(' && ') || undefined;
}

function commandsBeforeTests(jobs: CiJob[]): string[] {
  const before = jobs.map(({ commands }) => {
    const index = commands.findIndex((command) => RUNS_TESTS.test(command));
    return commands.slice(0, Math.max(index, 0));
  });
  return before.find((commands) => commands.some((one) => RUNS_BUILD.test(one))) ?? [];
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
