import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { seal, unseal } from '../../cache/sealed.ts';
import { Bench, FIX, OUT, reportUsage } from '../rig/bench.ts';
import { write } from '../rig/repo.ts';
import { cli, race, report } from './measure.ts';

const BUGS = 300;
const ADDS_LINES = "seq -f 'exports.n%g = 1;' 20 >> lib.js";

/** Five candidates on one bug, whose attempts are then copied to the other bugs. */
async function scoredBench() {
  const bench = Bench.oracleOnly();
  for (const [index, key] of [...'abcde'].entries()) {
    const usage = reportUsage({ cost_usd: index + 1 });
    bench.agent(key, [ADDS_LINES, index % 2 ? 'true' : FIX, usage].join('; '));
  }
  await bench.approve();
  const [first] = bench.bugs;
  bench.bugs = Array.from({ length: BUGS }, (_, index) => ({ ...first, id: `b${index + 1}` }));
  bench.save();
  for (const { id } of bench.bugs.slice(1))
    copyAttempts(bench.path('.artifacts/attempts/calc'), id);
  return bench;
}

function copyAttempts(project, id) {
  const first = join(project, 'b1');
  for (const entry of readdirSync(first, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const text = readFileSync(path, 'utf8');
    const copy = path.endsWith('.json') ? forBug(text, id) : text;
    write(join(project, id), { [relative(first, path)]: copy });
  }
}

function forBug(sealed, id) {
  return seal(JSON.parse(JSON.stringify(unseal(sealed)).replaceAll('calc/b1/', `calc/${id}/`)));
}

export async function summary() {
  const bench = await scoredBench();
  const [{ seconds, megabytes }] = race(5, () => {
    rmSync(bench.path(OUT), { recursive: true });
    return cli(bench, 'summarize', '--stored');
  });
  const { cells } = bench.readJson(`${OUT}/report/summary.json`);
  const figure = `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`;
  report(`\`summarize --stored\`, ${cells.length} scored cells`, figure);
}
