import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sizeOf } from '../../adapters/system/folders.ts';
import { seal, unseal } from '../../cache/sealed.ts';
import { nodeTest, ran } from '../rig/bench.ts';
import { ROOT } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';
import { benchOfBugs } from './fixtures.ts';
import { cli, race, report, reportRatio, timed } from './measure.ts';

const FIXES_ALL = 'sed -i s/false/1/ lib.js';
const TRIALS = 100;

export async function smallMatrix() {
  const bench = benchOfBugs(3).agent('mine', FIXES_ALL);
  await bench.approve();
  const bareNode = () => timed('/', [process.execPath, '-e', '0']);
  const [ours, node] = race(15, () => cli(bench, 'run'), bareNode);
  reportRatio('Unchanged `run`, 3 cells', ours, node, '`node -e 0`', 4);

  const before = sizeOf(bench.path('.artifacts'));
  cli(bench, 'audit', '--trials', '11');
  const kilobytes = (sizeOf(bench.path('.artifacts')) - before) / 30 / 1000;
  report('One more prepared cell', `${kilobytes.toFixed(1)} KB`, '100 KB', kilobytes < 100);
}

export async function largeMatrix() {
  const thousand = await scoredBench(10);
  const tenThousand = await scoredBench(100);
  const turbo = turboOn(1000);
  const first = [runAll(thousand), runAll(tenThousand)];
  const [ours, peer, tenfold] = race(
    5,
    () => runAll(thousand),
    turbo,
    () => runAll(tenThousand),
  );
  reportRatio('Unchanged `run`, 1,000 scored cells', ours, peer, "turbo's no-op", 0.5);
  reportRatio('Unchanged `run`, 10,000 scored cells', tenfold, ours, 'the 1,000', 10);
  report(
    'Its peak memory',
    `${Math.round(tenfold.megabytes)} MB`,
    '300 MB',
    tenfold.megabytes < 300,
  );
  const times = first.map(
    ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`,
  );
  report('The first unchanged `run` of each, which reads every file', times.join('; '));

  tenThousand.write({ 'projects/calc/b0.js': nodeTest(['still holds', 'lib.v0']) });
  const counts = JSON.stringify(ran(JSON.parse(runAll(tenThousand, '--json').stdout)));
  const expected = JSON.stringify({ arm: 1, audit: TRIALS, score: TRIALS, summarize: 1 });
  report(
    'One oracle edited among 10,000 cells',
    counts,
    "that bug's work only",
    counts === expected,
  );
}

function runAll(bench, ...flags) {
  return cli(bench, 'run', '--trials', String(TRIALS), ...flags);
}

/**
 * Drives each bug once and copies that attempt to the other trials, since driving them all would
 * take an hour.
 */
async function scoredBench(bugs) {
  const bench = benchOfBugs(bugs, { project: { suite: false } }).agent('mine', FIXES_ALL);
  await bench.approve('--drive-jobs', '2');
  for (const { id } of bench.bugs)
    copyFirstTrial(bench.path(`.artifacts/attempts/calc/${id}/mine`));
  runAll(bench);
  return bench;
}

function copyFirstTrial(cellFolder) {
  const first = join(cellFolder, 't1/1');
  for (const name of readdirSync(first)) {
    const text = readFileSync(join(first, name), 'utf8');
    for (let trial = 2; trial <= TRIALS; trial += 1) {
      write(cellFolder, {
        [`t${trial}/1/${name}`]: name.endsWith('.json') ? forTrial(text, trial) : text,
      });
    }
  }
}

function forTrial(sealed, trial) {
  const renamed = JSON.stringify(unseal(sealed)).replace('/t1"', `/t${trial}"`);
  return seal(JSON.parse(renamed));
}

/**
 * The same graph for turbo: a package for each cell, with three tasks. A stand-in for npm fills its
 * cache.
 */
function turboOn(cells) {
  const folder = scratch('turbo-');
  const scripts = { one: 'true', two: 'true', three: 'true' };
  for (let index = 0; index < cells; index += 1) {
    write(folder, {
      [`cells/c${index}/package.json`]: JSON.stringify({ name: `c${index}`, scripts }),
    });
  }
  write(folder, {
    'package.json': JSON.stringify({
      name: 'root',
      packageManager: 'npm@11.0.0',
      workspaces: ['cells/*'],
    }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: {} }),
    'turbo.json': JSON.stringify({
      tasks: { one: {}, two: { dependsOn: ['one'] }, three: { dependsOn: ['two'] } },
    }),
    '.gitignore': '.turbo\n',
    'stand-in/npm': '#!/bin/sh\n',
  });
  new Repo(folder).commit({});
  const env = { PATH: `${folder}/stand-in:${process.env.PATH}`, TURBO_TELEMETRY_DISABLED: '1' };
  const turbo = () =>
    timed(folder, [`${ROOT}node_modules/.bin/turbo`, 'run', 'three', '--output-logs=none'], env);
  turbo();
  return turbo;
}
