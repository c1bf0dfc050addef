import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { startScriptedModel } from '../../adapters/model/server.ts';
import { Bench } from '../rig/bench.ts';
import { ROOT } from '../rig/cli.ts';

if (Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('Run this with "npm run test:agents", which cuts off the network.');

export const PINNED = realpathSync(join(ROOT, '.tools/agents/node_modules'));
export const CLAUDE = join(PINNED, '@anthropic-ai/claude-code/bin/claude.exe');
export const OPENCODE = join(PINNED, 'opencode-ai/bin/opencode.exe');

/** What Codex's own installer unpacks, which its npm package holds too. */
export const [CODEX_PACKAGE] = glob.sync('@openai/codex-*/vendor/*', {
  cwd: PINNED,
  absolute: true,
  onlyDirectories: true,
});

/** Copies a file or folder, by hard links where the file system allows. */
export function place(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  if (spawnSync('cp', ['-alT', from, to]).status !== 0) execFileSync('cp', ['-aT', from, to]);
}

/** A bench whose user has this HOME, and these folders of it on PATH. */
export function benchIn(home, bins, candidate, sandbox = 'bubblewrap') {
  const bench = Bench.oracleOnly({ sandbox });
  const path = [...bins.map((bin) => join(home, bin)), dirname(process.execPath), '/usr/bin:/bin'];
  const keys = ['ANTHROPIC', 'OPENAI', 'GEMINI'].map((name) => [`${name}_API_KEY`, 'dummy-key']);
  bench.env = { HOME: home, PATH: path.join(':'), BAKEOFF_PROBE: '1', ...Object.fromEntries(keys) };
  bench.candidates.push({ key: 'mine', ...candidate });
  return bench;
}

/** "proved", or else all that the probe says. */
export async function probeOf(bench) {
  const { probes } = await bench.json('preflight');
  const [{ candidate: _, ...result }] = probes;
  return Object.values(result).join(': ');
}

/** A model that makes one call, and counts its requests. */
export async function modelThatCalls(t, call) {
  const usage = { input: 1, read: 0, output: 1 };
  const seen = { requests: 0 };
  const model = await startScriptedModel(({ results }) => {
    seen.requests += 1;
    return { id: String(results.length), content: results.length > 0 ? 'Done.' : call, usage };
  });
  t.after(() => model.close());
  return Object.assign(seen, { url: model.url });
}
