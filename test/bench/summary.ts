import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { seal, unseal } from '../../cache/sealed.ts';
import { Bench, FIX, OUT, reportUsage } from '../rig/bench.ts';
import { write } from '../rig/repo.ts';
import { cli, race, reportTime } from './measure.ts';

const BUGS = 300;
const ADDS_LINES = "seq -f 'exports.n%g = 1;' 20 >> lib.js";

/** In one step an agent says something, calls a tool, and is shown forty lines. */
const STEP = [
  { type: 'message', text: 'The sum is wrong, so I will read the code that computes it.' },
  { type: 'tool', name: 'Read', text: '{"file_path":"lib.js"}' },
  { type: 'output', text: "  if (count < limit) total = add(total, values['next']);\n".repeat(40) },
];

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

function writeTranscripts(bench, steps) {
  const text = STEP.map((event) => `${JSON.stringify(event)}\n`)
    .join('')
    .repeat(steps);
  const attempts = bench.path('.artifacts/attempts');
  for (const path of readdirSync(attempts, { recursive: true }))
    if (path.endsWith('transcript.jsonl')) write(attempts, { [path]: text });
}

/** Every result file and report is written anew, as in a new clone. */
export async function summary() {
  const bench = await scoredBench();
  writeTranscripts(bench, 40);
  const summarize = () => {
    for (const folder of [OUT, '.artifacts/cache'])
      rmSync(bench.path(folder), { recursive: true, force: true });
    return cli(bench, 'summarize', '--stored');
  };
  reportTime(`\`summarize --stored\`, ${BUGS} bugs by 5`, ...race(5, summarize));
}
