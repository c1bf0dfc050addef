// npm run bench [name...]: each side of each comparison in turn, on repositories that it makes itself.
import { sizeOf } from '../../adapters/folders.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { Bench, nodeTest, ran } from '../rig/bench.ts';
import { ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';
import { benchOfBugs, installOf, longHistory, manyFiles, multiplyTrials, turboGraph } from './fixtures.ts';
import { cli, race, report, reportRatio, timed } from './measure.ts';

const FIXES_ALL = 'sed -i s/false/1/ lib.js';

const BENCHMARKS = {
  async small() {
    const bench = benchOfBugs(3).agent('mine', FIXES_ALL);
    await bench.approve();
    const [ours, node] = race(
      15,
      () => cli(bench, 'run'),
      () => timed('/', [process.execPath, '-e', '0']),
    );
    reportRatio('Unchanged `run`, 3 cells', ours, node, '`node -e 0`', 4);

    const before = sizeOf(bench.path('.artifacts'));
    cli(bench, 'audit', '--trials', '11');
    const kilobytes = (sizeOf(bench.path('.artifacts')) - before) / 30 / 1000;
    report('One more prepared cell', `${kilobytes.toFixed(1)} KB`, '100 KB', kilobytes < 100);
  },

  async large() {
    const [thousand, large] = [await scored(10, 100), await scored(100, 100)];
    const folder = turboGraph(1000);
    const env = { PATH: `${folder}/stand-in:${process.env.PATH}`, TURBO_TELEMETRY_DISABLED: '1' };
    const turbo = () => timed(folder, [`${ROOT}node_modules/.bin/turbo`, 'run', 'three', '--output-logs=none'], env);
    turbo();
    const unchanged = (bench) => () => cli(bench, 'run', '--trials', '100');
    const [ours, peer, tenfold] = race(3, unchanged(thousand), turbo, unchanged(large));
    reportRatio('Unchanged `run`, 1,000 scored cells', ours, peer, "turbo's no-op", 0.5);
    reportRatio('Unchanged `run`, 10,000 scored cells', tenfold, ours, 'the 1,000', 10);
    report('Its peak memory', `${Math.round(tenfold.megabytes)} MB`, '300 MB', tenfold.megabytes < 300);

    large.write({ 'projects/calc/b0.js': nodeTest(['still holds', 'lib.v0']) });
    const counts = JSON.stringify(ran(JSON.parse(cli(large, 'run', '--trials', '100', '--json').stdout)));
    const expected = JSON.stringify({ arm: 1, audit: 100, score: 100, summarize: 1 });
    report('One oracle edited among 10,000 cells', counts, "that bug's work only", counts === expected);
  },

  async cold() {
    // Each test run takes a second or so, as a small real suite's does.
    const slow = nodeTest(['works', "require('crypto').pbkdf2Sync('a', 'b', 2e6, 32, 'sha256')"]);
    const bench = benchOfBugs(10, {
      files: { 'test/slow.test.js': slow },
      project: { install: installOf(200), repeats: 3 },
    });
    bench.agent('mine').save();
    const ours = cli(bench, 'smoke', '--jobs', '2');
    write(bench.repo.folder, { 'test/hidden.test.js': bench.read('projects/calc/b0.js') });
    const [oracle, suite] = ['node --test test/hidden.test.js', 'node --test'];
    const arming = [...Array(6).fill(oracle), ...Array(4).fill(suite)].join('; ');
    const script = `${installOf(200)}; seq 10 | xargs -P2 -I{} sh -c '${arming}'; ${oracle} & ${oracle}; ${suite}; wait`;
    reportRatio(
      'Cold `smoke`, 10 bugs, 200 MB of dependencies',
      ours,
      timed(bench.repo.folder, ['sh', '-c', script]),
      'its commands by hand',
      1.15,
    );
  },

  async workspace() {
    const folder = scratch();
    write(`${folder}/snapshot`, manyFiles(20_000));
    timed(folder, ['sh', '-c', `mkdir -p layer/workspace && cd layer/workspace && ${installOf(300)}`]);
    const sandbox = { isolation: 'bubblewrap', overlay: true };
    const spec = {
      sandbox,
      folder: scratch(),
      snapshot: `${folder}/snapshot`,
      layers: [`${folder}/layer`],
      tools: [],
      hidden: [],
    };
    const start = async () =>
      (await Workspace.create({ ...spec, folder: scratch() })).run({ script: 'test -d src', timeoutMs: 60_000 });
    await start();
    const began = performance.now();
    await start();
    const ours = { seconds: (performance.now() - began) / 1000 };
    reportRatio(
      'Starting a workspace, 20,000 files and 300 MB',
      ours,
      timed(folder, ['cp', '-a', '.', scratch()]),
      '`cp -a`',
      0.1,
    );
  },

  async ranking() {
    const repo = longHistory(50_000);
    // With its one bug, the manifest is at the limit, so the history is ranked and nothing is armed.
    const bench = new Bench({
      repo,
      bugs: [{ id: 'b', fix_sha: repo.git('rev-parse', 'main'), oracle_from_fix: 'test' }],
    });
    const mine = () => cli(bench, 'mine', '--limit', '1');
    mine();
    const [ours, log] = race(3, mine, () => timed(repo.folder, ['git', 'log', '--name-status']));
    reportRatio('Ranking 50,000 commits', ours, log, '`git log --name-status`', 2);
  },
};

async function scored(bugs, trials) {
  const bench = benchOfBugs(bugs, { project: { suite: false } }).agent('mine', FIXES_ALL);
  await bench.approve('--drive-jobs', '2');
  multiplyTrials(bench, trials);
  cli(bench, 'run', '--trials', String(trials));
  return bench;
}

console.log('| Work | Measured | Target | |\n|---|---|---|---|');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) await BENCHMARKS[name]();
