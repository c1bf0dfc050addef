import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toolEnvironment } from '../../../adapters/ecosystems/index.ts';
import { capturePatch } from '../../../adapters/git/capture.ts';
import { SANDBOXED } from '../../../adapters/sandbox/layout.ts';
import { withScratch } from '../../../adapters/system/folders.ts';
import { mustCall } from '../../../adapters/system/process.ts';
import { digestOf } from '../../../cache/digest.ts';
import { openBench } from '../../../domain/bench/bench.ts';
import type { Bug } from '../../../domain/bench/project.ts';
import { changesDependencies } from '../../../domain/bench/resolved-bug.ts';
import { type Layer, layerPath } from '../../../domain/environment/layer.ts';
import { fromPortable, unpackTrees } from '../../../domain/environment/portable-bug.ts';
import type { Judgement } from '../../../domain/evidence/documents.ts';
import { judgePatch } from '../../../domain/judge/verdict.ts';
import { Build } from '../../../pipeline/build.ts';
import { inspect } from '../../../rules/inspect.ts';
import { install } from '../../../rules/install.ts';
import { contextOf, makeTestInputs } from '../../run/outside-rule.ts';
import type { RunOptions } from '../../run/run.ts';
import { IN_IMAGE, IN_TESTS, type VerifiedBug, WORK_ARCHIVE } from './places.ts';

const OWN_VARIABLE = /^(PATH|HOME|PWD|TMPDIR|USER|LANG|TZ)$/;

/**
 * In a new container of the task's image: takes the agent's changes as a patch, and scores that by
 * the same code as any attempt.
 */
export function verifyWorkspace(tests: string, options: RunOptions): Promise<Judgement> {
  const verified = JSON.parse(readFileSync(join(tests, IN_TESTS.bug), 'utf8')) as VerifiedBug;
  const { facts: resolved, proof } = verified;
  const { settings } = verified.bug;
  settings.env = { ...readImageVariables(), ...settings.env };
  return withScratch(async (scratch) => {
    const bug = fromPortable(openBench(scratch, { sandbox: 'none' }), verified);
    await unpackTrees(bug.mirror, readFileSync(join(tests, IN_TESTS.trees)));
    const { patch } = await withScratch(async (work) => {
      await mustCall('tar', ['-xf', WORK_ARCHIVE, '--no-same-owner', '-C', work]);
      return capturePatch(bug.mirror, resolved.baseline, work, readForeign());
    });
    const inputs = await makeTestInputs(buildFor(bug, verified, options), bug, resolved);
    return judgePatch({ bug, inputs, context: contextOf(options) }, proof, patch);
  });
}

/** Less those that a workspace sets for itself. */
function readImageVariables(): Record<string, string> {
  const ours = toolEnvironment({ ...SANDBOXED, cwd: '.', online: false }).env;
  const lines = readFileSync(IN_IMAGE.variables, 'utf8').split('\0').filter(Boolean);
  const pairs = lines.map((line) => line.split(/=(.*)/s));
  return Object.fromEntries(
    pairs.filter(([name = '']) => !(name in ours) && !OWN_VARIABLE.test(name)),
  );
}

function readForeign(): string[] {
  const paths = readFileSync(IN_IMAGE.foreign, 'utf8').split('\0');
  return paths.filter(Boolean).map((path) => path.replace(/\/$/, ''));
}

/** The image has the baseline's dependencies. If the fix changed them, the graph installs the fix's. */
function buildFor(bug: Bug, { facts: resolved, rebuild }: VerifiedBug, options: RunOptions): Build {
  const build = new Build({ ...options, records: bug.bench.records });
  build.provide(inspect(bug), resolved);
  const layer: Layer = { key: digestOf(IN_IMAGE.layer), filled: true, rebuild };
  const link = layerPath(bug.bench.cache, layer);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(IN_IMAGE.layer, link);
  build.provide(install.baseline(bug), layer);
  if (!changesDependencies(resolved)) build.provide(install.fix(bug), layer);
  return build;
}
