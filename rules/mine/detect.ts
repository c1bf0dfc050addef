import { posix } from 'node:path';
import { type Dependencies, findUp } from '../../adapters/ecosystems/ecosystem.ts';
import { readPackage } from '../../adapters/ecosystems/package-json.ts';
import { parentsOf } from '../../adapters/folders.ts';

/** Test settings, as the manifest spells them. */
export type Guess = {
  runner: string;
  cwd?: string;
  runner_args?: string;
  build?: string;
  env?: Record<string, string>;
};

const NODE_RUNNERS = ['vitest', 'jest', 'ava', 'mocha', 'tape'];
const NODE_TEST = /\b(node|tsx)\b[^&|;]* --test\b|\bborp\b/;
const USES_BUILT_OUTPUT = /(\bfrom |require\()['"][./]+\/(dist|build|distribution)\b/;

/** The flags of a package's test script that its tests cannot do without. */
const NEEDED_FLAGS: Record<string, RegExp> = {
  mocha: /(--require|-r|--ui|-u|--loader|--import|--config|--timeout|-t)[ =][^\s&|;]+/g,
  tape: /(--require|-r) [^\s&|;]+/g,
  jest: /(--config|-c|--env)[ =][^\s&|;]+/g,
  vitest: /(--config|-c|--environment)[ =][^\s&|;]+|--globals/g,
  'node-test': /(--import|--loader|--require)[ =][^\s&|;]+|--expose-gc/g,
};

/** How a test file of this tree is run, if we can tell. `text` is the file's content. */
export function detect(tree: Dependencies, file: string, text = ''): Guess | undefined {
  const around = { ...tree, cwd: posix.dirname(file) };
  const nearest = (...names: string[]): string => posix.dirname(findUp(around, names) ?? '.');
  const outermost = (name: string): string | undefined =>
    ['.', ...parentsOf(file)].find((folder) => tree.files.has(posix.join(folder, name)));
  const at = (runner: string, cwd: string | undefined): Guess | undefined =>
    cwd === undefined ? undefined : { runner, cwd: cwd === '.' ? undefined : cwd };

  if (file.endsWith('.py')) return at('pytest', nearest('pyproject.toml', 'setup.py', 'setup.cfg'));
  if (file.endsWith('.go')) return at('go', nearest('go.mod'));
  if (file.endsWith('.rs')) return at('cargo', outermost('Cargo.toml'));
  if (/\.(java|kt)$/.test(file)) return at('maven', outermost('pom.xml'));
  return /\.[cm]?[jt]sx?$/.test(file) ? detectNode(tree, file, text) : undefined;
}

function detectNode(tree: Dependencies, file: string, text: string): Guess | undefined {
  const packages = ['.', ...parentsOf(file)].reverse().flatMap((folder) => {
    const json = readPackage(tree.files.get(posix.join(folder, 'package.json')));
    const scripts = Object.entries(json?.scripts ?? {}).filter(([name]) => /test|unit|spec/.test(name));
    return json ? [{ folder, json, scripts: scripts.map(([, script]) => script) }] : [];
  });
  const calls = (script: string, runner: string): boolean =>
    runner === 'node-test' ? NODE_TEST.test(script) : new RegExp(`(^|[\\s/_])${runner}(\\.js)?(\\s|$)`).test(script);
  const names = [...NODE_RUNNERS, 'node-test'];
  const imported = /['"]node:test['"]/.test(text)
    ? 'node-test'
    : NODE_RUNNERS.find((name) => text.includes(`from '${name}'`));
  const scripted = packages.flatMap(({ scripts }) => names.filter((name) => scripts.some((one) => calls(one, name))));
  const installed = packages.flatMap(({ json }) => NODE_RUNNERS.filter((name) => json.devDependencies?.[name]));
  const runner = imported ?? scripted[0] ?? installed[0];
  if (!runner) return undefined;

  const owner = packages.find(({ scripts }) => scripts.some((one) => calls(one, runner))) ?? packages.at(-1);
  const script = owner?.scripts.find((one) => calls(one, runner)) ?? '';
  const own = script.split(/&&|\|\||;/).find((part) => calls(part.trim(), runner)) ?? '';
  return {
    runner,
    cwd: owner?.folder === '.' ? undefined : owner?.folder,
    runner_args: NEEDED_FLAGS[runner] && own.match(NEEDED_FLAGS[runner])?.join(' '),
    build: USES_BUILT_OUTPUT.test(text) && owner?.json.scripts?.build ? 'npm run build' : undefined,
    env: script.includes('experimental-vm-modules') ? { NODE_OPTIONS: '--experimental-vm-modules' } : undefined,
  };
}
