import { rmSync } from 'node:fs';
import { nodeTest } from '../rig/bench.ts';
import { write } from '../rig/repo.ts';
import { benchOfBugs, installOf } from './fixtures.ts';
import { cli, race, reportRatio, timed } from './measure.ts';

const BUGS = 10;
const INSTALL = installOf(200);
const ORACLE = 'node --test test/hidden.test.js';
const SUITE = 'node --test';

/** It takes about a second, as a small real suite does. */
const SLOW_TEST = nodeTest(['works', "require('crypto').pbkdf2Sync('a', 'b', 2e6, 32, 'sha256')"]);

export function coldSmoke() {
  const bench = benchOfBugs(BUGS, {
    files: { 'test/slow.test.js': SLOW_TEST },
    project: { install: INSTALL, repeats: 3 },
  });
  bench.agent('mine').save();
  write(bench.repo.folder, { 'test/hidden.test.js': bench.read('projects/calc/b0.js') });
  const [ours, peer] = race(
    3,
    () => smoke(bench),
    () => byHand(bench.repo.folder),
  );
  reportRatio('Cold `smoke`, 10 bugs, 200 MB of dependencies', ours, peer, 'its commands by hand', 1.15);
}

function smoke(bench) {
  rmSync(bench.path('.artifacts'), { recursive: true, force: true });
  return cli(bench, 'smoke', '--jobs', '2');
}

/** The commands that smoke runs, two at a time: one install, each bug's arming, and scoring the two controls. */
function byHand(folder) {
  rmSync(`${folder}/node_modules`, { recursive: true, force: true });
  const arming = [...Array(6).fill(ORACLE), ...Array(4).fill(SUITE)].join('; ');
  const steps = [INSTALL, `seq ${BUGS} | xargs -P2 -I{} sh -c '${arming}'`, `${ORACLE} & ${ORACLE}; ${SUITE}; wait`];
  return timed(folder, ['sh', '-c', steps.join('; ')]);
}
