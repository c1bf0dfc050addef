import assert from 'node:assert/strict';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { Bench } from './bench.ts';

export const SHOP = { POSTGRES_USER: 'shop', POSTGRES_PASSWORD: "it's", POSTGRES_DB: 'orders' };

/** A bench whose one bug's oracle passes only if `check`, a shell command, succeeds too. */
export function benchWith(services, check, { sandbox = 'bubblewrap', ...project } = {}) {
  const bench = Bench.oracleOnly({ sandbox, project: { services, ...project } });
  bench.bugs[0].oracle.run = `${check} && ${bench.bugs[0].oracle.run}`;
  return bench;
}

export async function assertArms(bench) {
  const { code, text } = await bench.cli('arm');
  if (code !== 0) assert.fail(text + (await bench.cli('show', 'b1', '--logs')).text);
  return text;
}

/** The ids of the processes that are in this network, or work in a folder whose path holds `place`. */
export function processesIn(place) {
  return readdirSync('/proc').filter((pid) => {
    try {
      if (/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))) return false;
      return ['ns/net', 'cwd'].some((link) => readlinkSync(`/proc/${pid}/${link}`).includes(place));
    } catch {
      return false;
    }
  });
}
