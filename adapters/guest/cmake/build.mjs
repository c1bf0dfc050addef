// Configures and builds the CMake project in the current folder.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** One level below the source, as usual, since tests may look for their data in "..". */
export const BUILD = resolve('.bakeoff-build');

const API = join(BUILD, '.cmake/api/v1');
const LAUNCHER = `sh;${fileURLToPath(new URL('compile.sh', import.meta.url))}`;
const FETCHED = join(process.env.BAKEOFF_DEPS ?? '', 'cmake/fetched.cmake');

/** The options for CMake, and those after "--", which are for CTest. */
export function splitOptions(words) {
  const index = words.includes('--') ? words.indexOf('--') : words.length;
  return { cmake: words.slice(0, index), ctest: words.slice(index + 1) };
}

/** Starts from an empty folder, so that nothing of another tree's build is left to be used. */
export function configure(options) {
  rmSync(BUILD, { recursive: true, force: true });
  mkdirSync(join(API, 'query'), { recursive: true });
  writeFileSync(join(API, 'query/codemodel-v2'), '');
  // Ninja starts far fewer processes than make. A -G or a preset still decides.
  if (spawnSync('ninja', ['--version']).status === 0) process.env.CMAKE_GENERATOR ??= 'Ninja';
  const launchers = ['C', 'CXX'].map((name) => `-DCMAKE_${name}_COMPILER_LAUNCHER=${LAUNCHER}`);
  const fetched = existsSync(FETCHED) ? ['-C', FETCHED] : [];
  const quiet = ['--no-warn-unused-cli', '-Wno-dev'];
  return runCmake([...options, ...fetched, ...launchers, ...quiet, '-S', '.', '-B', BUILD]);
}

/** Builds all that can be built, and says whether that was everything. */
export function build(target) {
  const keepGoing = existsSync(join(BUILD, 'build.ninja')) ? ['-k', '0'] : ['-k'];
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  const chosen = target ? ['--target', target] : [];
  return runCmake(['--build', BUILD, '--parallel', jobs, ...chosen, '--', ...keepGoing]);
}

/** The programs that the project builds, as CMake's file API describes them. */
export function readPrograms() {
  const folder = join(API, 'reply');
  const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const model = read(readdirSync(folder).find((name) => name.startsWith('codemodel-v2')));
  return model.configurations[0].targets
    .map(({ jsonFile }) => read(jsonFile))
    .filter(({ type }) => type === 'EXECUTABLE')
    .map(({ name, artifacts, sources }) => ({
      name,
      path: resolve(BUILD, artifacts[0].path),
      sources: sources.map(({ path }) => resolve(path)),
    }));
}

/** Progress would push the tests' output out of the log, so only a failure's errors are shown. */
function runCmake(args) {
  const stdio = ['ignore', 'pipe', 'pipe'];
  const { status, stdout, stderr, error } = spawnSync('cmake', args, { stdio, maxBuffer: 2 ** 28 });
  if (error) {
    console.error(`cmake: ${error.code === 'ENOENT' ? 'command not found' : error.message}`);
    process.exit(127);
  }
  // Ninja prints the compiler's errors on its standard output.
  const failures = String(stdout).match(/^FAILED: [\s\S]*/m)?.[0] ?? '';
  if (status !== 0) console.error(failures.replace(/^\[\d+\/\d+\] .*\n/gm, '') + stderr);
  return status === 0;
}
