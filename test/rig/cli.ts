import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = `${ROOT}dist/bakeoff.js`;

/**
 * Ours, less the test runner's own variable and anything that could be a real login. No agent of
 * this machine is probed unless a test asks for it.
 */
export const ENV = Object.fromEntries(
  Object.entries({ ...process.env, BAKEOFF_PROBE: '0' }).filter(
    ([name]) => !/^(NODE_TEST|TURBO_|GH_|GITHUB_)|API_KEY|_TOKEN$|_BASE_URL$/.test(name),
  ),
);

const OTHER_TOOLCHAINS = /\/(shims|\.cargo\/bin|go\/bin)\/?$/;

/**
 * For projects that need only Node. bakeoff asks every toolchain on PATH where it is installed,
 * and a version manager takes longer to answer than bakeoff takes to start.
 */
export const NODE_ONLY_PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !OTHER_TOOLCHAINS.test(folder))
  .concat(dirname(process.execPath))
  .join(delimiter);

/** Starts the built CLI. `done` gives its exit code and output. */
export function start(cwd, args, { env = {}, command = [process.execPath, BIN], ...options } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: { ...ENV, ...env },
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  child.stdin?.end();
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  }
  const done = new Promise((resolve) => {
    child.on('close', (code) => resolve({ code, ...output, text: output.stdout + output.stderr }));
  });
  return { child, done };
}

export function bakeoff(cwd, args, options) {
  return start(cwd, args, options).done;
}

export async function until(condition, what = 'a condition') {
  const deadline = performance.now() + 120_000;
  while (performance.now() < deadline) {
    if (await condition()) return;
    await sleep(25);
  }
  assert.fail(`Waited two minutes for ${what}`);
}

/** Options for a test that takes these programs: it skips aloud without them, and fails in CI. */
export function needs(...programs) {
  const missing = programs.filter(
    (name) => spawnSync('sh', ['-c', 'command -v "$1"', 'sh', name]).status !== 0,
  );
  if (missing.length > 0 && process.env.CI) throw new Error(`CI lacks ${missing.join(', ')}`);
  return { skip: missing.length > 0 && `needs ${missing.join(', ')}` };
}
