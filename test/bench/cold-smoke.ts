import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { nodeTest } from '../rig/bench.ts';
import { scratch, write } from '../rig/repo.ts';
import { answering, freePort } from '../rig/servers.ts';
import { benchOfBugs, filesOf } from './fixtures.ts';
import { cli, race, reportRatio, timed } from './measure.ts';

const BUGS = 10;
const INSTALL = 'npm install --no-audit --no-fund';
const ORACLE = 'node --test test/hidden.test.js';
const SUITE = 'node --test';

/** It takes about a second, as a small real suite does. */
const SLOW_TEST = nodeTest(['works', "require('crypto').pbkdf2Sync('a', 'b', 4e6, 32, 'sha256')"]);

export async function coldSmoke() {
  const { server, url } = await serveDependency(200);
  try {
    const packageJson = JSON.stringify({ name: 'calc', dependencies: { dep: url } });
    const bench = benchOfBugs(BUGS, {
      files: { 'package.json': packageJson, 'test/slow.test.js': SLOW_TEST },
      project: { install: INSTALL, repeats: 3 },
    });
    bench.agent('mine').save();
    write(bench.repo.folder, { 'test/hidden.test.js': bench.read('projects/calc/b0.js') });
    const [ours, peer] = race(
      3,
      () => smoke(bench),
      () => byHand(bench.repo.folder),
    );
    reportRatio(
      'Cold `smoke`, 10 bugs, 200 MB of dependencies',
      ours,
      peer,
      'its commands by hand',
      1.15,
    );
  } finally {
    server.kill();
  }
}

/** An npm package of that size, on loopback. */
async function serveDependency(megabytes) {
  const [folder, port] = [scratch(), await freePort()];
  write(folder, { 'package/package.json': JSON.stringify({ name: 'dep', version: '1.0.0' }) });
  timed(folder, ['sh', '-c', `${filesOf(megabytes, 'package')} && tar -czf dep.tgz package`]);
  const server = spawn('python3', ['-m', 'http.server', '--bind', '127.0.0.1', port], {
    cwd: folder,
    stdio: 'ignore',
  });
  await answering(port);
  return { server, url: `http://127.0.0.1:${port}/dep.tgz` };
}

function smoke(bench) {
  rmSync(bench.path('.artifacts'), { recursive: true, force: true });
  return cli(bench, 'smoke', '--jobs', '2');
}

/**
 * The commands that smoke runs, two at a time: one install, each bug's arming, and scoring the two
 * controls.
 */
function byHand(folder) {
  for (const name of ['node_modules', 'package-lock.json'])
    rmSync(`${folder}/${name}`, { recursive: true, force: true });
  const arming = [...Array(6).fill(ORACLE), SUITE].join('; ');
  const steps = [
    INSTALL,
    `seq ${BUGS} | xargs -P2 -I{} sh -c '${arming}'`,
    `(${Array(7).fill(ORACLE).join('; ')}) & ${ORACLE}; ${SUITE}; wait`,
  ];
  return timed(folder, ['sh', '-ec', steps.join('; ')], { npm_config_cache: scratch() });
}
