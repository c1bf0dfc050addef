import { spawnSync } from 'node:child_process';
import { median } from '../../domain/report/statistics.ts';
import { BIN, ENV } from '../rig/cli.ts';

/**
 * Extra certificates would add their loading time to each start of Node, which a sandboxed test
 * does not pay.
 */
const PLAIN_ENV = { ...ENV, NODE_EXTRA_CA_CERTS: undefined };

/** One run of a command: its wall time in seconds, its peak memory in MB, and its stdout. */
export function timed(cwd, command, env = {}) {
  const began = performance.now();
  const options = { cwd, env: { ...PLAIN_ENV, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { status, stdout, stderr } = spawnSync(
    '/usr/bin/time',
    ['-f', 'peak %M', ...command],
    options,
  );
  if (status !== 0) {
    throw new Error(
      `${command.join(' ')} exited with ${status}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`,
    );
  }
  return {
    seconds: (performance.now() - began) / 1000,
    megabytes: Number(stderr.match(/peak (\d+)\s*$/)[1]) / 1024,
    stdout,
  };
}

export function cli(bench, ...args) {
  return timed(bench.folder, [process.execPath, BIN, ...args]);
}

/** Runs the sides in turn, so that a busy moment touches them alike. Gives each one's medians. */
export function race(rounds, ...sides) {
  const runs = Array.from({ length: rounds }, () => sides.map((side) => side()));
  const middle = (index, field) => median(runs.map((round) => round[index][field]));
  return sides.map((_, index) => ({
    seconds: middle(index, 'seconds'),
    megabytes: middle(index, 'megabytes'),
  }));
}

export function report(work, figure, target, isMet) {
  const verdict = isMet ? 'met' : 'MISSED';
  console.log(`| ${work} | ${figure} | ${target ? `${target} | ${verdict}` : '|'} |`);
}

export function reportTime(work, { seconds, megabytes }) {
  report(work, `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`);
}

export function reportRatio(work, ours, peer, peerName, most) {
  const ratio = ours.seconds / peer.seconds;
  const memory = ours.megabytes ? `, ${Math.round(ours.megabytes)} MB` : '';
  const figure = `${ours.seconds.toFixed(2)} s${memory}: ${ratio.toFixed(2)}× ${peerName} (${peer.seconds.toFixed(2)} s)`;
  report(work, figure, `${most}×`, ratio <= most);
}
