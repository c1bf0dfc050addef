import { rmSync } from 'node:fs';
import { Bench, nodeTest } from '../rig/bench.ts';
import { cli, race, reportRatio, timed } from './measure.ts';

const SUITE_SECONDS = 20;
const WAITS = `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${SUITE_SECONDS}e3)`;

/** One bug with a slow suite, against one run of its oracle and one of its suite. */
export function arming() {
  const files = { 'test/slow.test.js': nodeTest(['is slow', WAITS]) };
  const bench = Bench.calc({ files, project: { repeats: 3 } });
  const ours = () => {
    rmSync(bench.path('.artifacts'), { recursive: true, force: true });
    return cli(bench, 'arm');
  };
  const byHand = () =>
    timed(bench.repo.folder, ['sh', '-c', 'node --test test/add.test.js; node --test']);
  const [arm, peer] = race(1, ours, byHand);
  reportRatio(
    `Cold \`arm\`, a ${SUITE_SECONDS} s suite`,
    arm,
    peer,
    'one oracle and one suite run',
    1.5,
  );
}
