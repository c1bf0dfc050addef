import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { Bench, FIX, OUT, reportUsage } from '../rig/bench.ts';
import { until } from '../rig/cli.ts';
import { git, scratch } from '../rig/repo.ts';
import { cloneOf, commitAll, pull, putInGit } from '../rig/team.ts';

const SEED = 7;
const KEY = 'sk-dummy-key-of-the-team';
const COST_USD = 2;
const REPORT = `${OUT}/report`;

/** It leaks its key, fixes the bug in some clones, and waits to be killed if it is told to. */
const AGENT = [
  reportUsage({ cost_usd: COST_USD }),
  'env | tee debug.env',
  `[ "$CLONE" = 1 ] || { ${FIX}; }`,
  '[ -z "$WAITING" ] || { touch "$WAITING"; sleep 500; }',
].join('; ');

const cloneIndex = fc.integer({ min: 0, max: 2 });
const steps = fc.array(
  fc.record({
    kind: fc.constantFrom('drive', 'drive', 'crash', 'commit', 'merge'),
    clone: cloneIndex,
    other: cloneIndex,
    bug: fc.constantFrom('b1', 'b2'),
  }),
  { minLength: 12, maxLength: 12 },
);

function newTeam() {
  const settings = { env: ['MY_KEY', 'CLONE', 'WAITING'], max_cost_usd: 5 };
  const origin = putInGit(Bench.oracleOnly({ count: 2 }).agent('mine', AGENT, settings));
  return [cloneOf(origin), cloneOf(origin), cloneOf(origin)];
}

function startDrive(clone, step, variables = {}) {
  clone.env = { MY_KEY: KEY, CLONE: String(step.clone), ...variables };
  const running = clone.start('run', '--bug', step.bug, '--yes', '--max-cost', '99');
  clone.env = {};
  return running;
}

/** Commits in mid-drive, and then kills bakeoff. A cell that needs no drive just ends. */
async function crash(clone, step) {
  const waiting = join(scratch(), 'waiting');
  const { child, done } = startDrive(clone, step, { WAITING: waiting });
  await until(() => existsSync(waiting) || child.exitCode !== null);
  commitAll(clone);
  child.kill('SIGKILL');
  await done;
}

function merge(clone, other) {
  commitAll(clone);
  pull(clone, other);
}

async function takeStep(team, step) {
  const clone = team[step.clone];
  if (step.kind === 'drive') await startDrive(clone, step).done;
  if (step.kind === 'crash') await crash(clone, step);
  if (step.kind === 'commit') commitAll(clone);
  if (step.kind === 'merge') merge(clone, team[step.other]);
}

/** Each clone does its free work, and then all take in everything. */
async function settle(team) {
  for (const clone of team) {
    await clone.cli('score');
    commitAll(clone);
  }
  for (const other of team) merge(team[0], other);
  for (const clone of team) merge(clone, team[0]);
}

async function readReport(clone) {
  rmSync(clone.path(REPORT), { recursive: true, force: true });
  await clone.cli('summarize');
  return readdirSync(clone.path(REPORT)).map((name) => [name, clone.read(join(REPORT, name))]);
}

for (const [number, history] of fc.sample(steps, { seed: SEED, numRuns: 2 }).entries()) {
  test(`three clones drive, crash, commit and merge (history ${number + 1})`, async (t) => {
    const team = newTeam();
    for (const step of history) await takeStep(team, step);
    await settle(team);
    const [report, ...others] = await Promise.all(team.map(readReport));

    await t.test('all give the same report', () => assert.deepEqual(others, [report, report]));

    await t.test('its spend is the sum of all launches', () => {
      const { length } = team[0].launches;
      const { mine } = team[0].readJson(join(REPORT, 'summary.json')).rollup.by_candidate;
      assert.ok(length > 2, 'no cell was driven twice');
      assert.equal(mine.cost_usd, length * COST_USD);
    });

    await t.test('no key is in any commit', () => {
      const objects = git(team[0].folder, 'cat-file', '--batch-all-objects', '--batch');
      assert.ok(objects.includes('MY_KEY=[masked]'));
      assert.ok(!objects.includes(KEY));
    });
  });
}
