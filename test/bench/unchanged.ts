import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sizeOf } from '../../adapters/system/folders.ts';
import { seal, unseal } from '../../cache/sealed.ts';
import { nodeTest, ran } from '../rig/bench.ts';
import { write } from '../rig/repo.ts';
import { benchOfBugs } from './fixtures.ts';
import { cli, race, report, reportRatio, reportTime } from './measure.ts';

const FIXES_ALL = 'sed -i s/false/1/ lib.js';
const TRIALS = 100;

export async function smallMatrix() {
  const bench = benchOfBugs(3).agent('mine', FIXES_ALL);
  await bench.approve();
  reportTime('Unchanged `run`, 3 cells', ...race(15, () => cli(bench, 'run')));

  const before = sizeOf(bench.path('.artifacts'));
  cli(bench, 'audit', '--trials', '11');
  const kilobytes = (sizeOf(bench.path('.artifacts')) - before) / 30 / 1000;
  report('One more prepared cell', `${kilobytes.toFixed(1)} KB`, '100 KB', kilobytes < 100);
}

export async function largeMatrix() {
  const thousand = await scoredBench(10);
  const tenThousand = await scoredBench(100);
  const [ours, tenfold] = race(
    5,
    () => runAll(thousand),
    () => runAll(tenThousand),
  );
  reportTime('Unchanged `run`, 1,000 scored cells', ours);
  reportRatio('Unchanged `run`, 10,000 scored cells', tenfold, ours, 'the 1,000', 10);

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
