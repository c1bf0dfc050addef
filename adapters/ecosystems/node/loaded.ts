import type { Dependencies } from '../dependencies.ts';
import type { InstallWishes } from '../ecosystem.ts';
import { type PackageJson, packagesOf } from './package-json.ts';

/** Code, and the settings of test runners and compilers. */
export const LOADS_PACKAGES =
  /^(?!.*(eslint|prettier|commitlint|release|karma|gruntfile|gulpfile)[^/]*$).*(\.([cm]?[jt]sx?|vue|svelte)|\.(babelrc|mocharc)[^/]*|tsconfig[^/]*\.json)$/i;

const QUOTED_NAME = /["'`]((?:@[\w.-]+\/)?[\w.-]+)["'`/]/g;
const WORD = /(?:@[\w.-]+\/)?[\w.-]+/g;

/** Loaded under another name than their own. */
const IMPLICIT =
  /^(@babel\/|babel-(?!eslint)|@swc\/|@types\/|jest-environment-|ts-jest$|tslib$|typescript$)/;

export function packageNamesIn(text: string): string[] {
  return [...text.matchAll(QUOTED_NAME)].map(([, name = '']) => name);
}

/** Each package.json, without the dev dependencies that neither the tests nor the build load. */
export function trimPackages(tree: Dependencies, wishes: InstallWishes): Map<string, string> {
  const packages = packagesOf(tree);
  const commands = [wishes.runner, wishes.runnerArgs, wishes.build].join(' ');
  const named = new Set(packages.flatMap(({ json }) => namesUsedBy(commands, json)));
  const isNeeded = (name: string): boolean =>
    IMPLICIT.test(name) || named.has(name) || wishes.loaded?.has(name) === true;
  return new Map(
    packages.map(({ path, json }) => {
      const needed = Object.entries(json.devDependencies ?? {}).filter(([name]) => isNeeded(name));
      return [path, JSON.stringify({ ...json, devDependencies: Object.fromEntries(needed) })];
    }),
  );
}

/** The words of the commands, of the scripts that they run, and of the runners' settings. */
function namesUsedBy(commands: string, json: PackageJson): string[] {
  const scripts = new Map(Object.entries(json.scripts ?? {}));
  const words = new Set(commands.split(/\s+/).filter(Boolean));
  for (const word of words) {
    const script = ['pre', '', 'post'].map((prefix) => scripts.get(prefix + word)).join(' ');
    for (const next of script.split(/\s+/).filter(Boolean)) words.add(next);
  }
  const text = [...words, JSON.stringify([json.jest, json.ava, json.mocha])].join(' ');
  // A program often comes from a package with this ending.
  return (text.match(WORD) ?? []).flatMap((name) => [name, `${name}-cli`]);
}
