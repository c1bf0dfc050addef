// npm run bench [name...]: each side of each comparison in turn, on repositories that it makes
// itself. npm run bench verdicts measures a bench that it is given, and npm run bench decision
// may be given a CSV of real results.
import { InputError } from '../../manifest/input-error.ts';
import { arming } from './arming.ts';
import { coldSmoke } from './cold-smoke.ts';
import { decision, decisionOnResults } from './decision.ts';
import { ranking } from './ranking.ts';
import { summary } from './summary.ts';
import { trend } from './trend.ts';
import { largeMatrix, smallMatrix } from './unchanged.ts';
import { verdicts } from './verdicts/verdicts.ts';
import { workspaceStart } from './workspace-start.ts';

const BENCHMARKS = {
  small: smallMatrix,
  large: largeMatrix,
  cold: coldSmoke,
  arming,
  workspace: workspaceStart,
  ranking,
  decision,
  summary,
  trend,
};

const HEADER = '| Work | Measured | Target | |\n|---|---|---|---|';

const chosen = process.argv.slice(2);
if (chosen[0] === 'verdicts') process.exit(await verdicts(chosen.slice(1)));

if (chosen.length === 2 && chosen[0] === 'decision' && !(chosen[1] in BENCHMARKS)) {
  try {
    console.log(HEADER);
    decisionOnResults(chosen[1]);
    process.exit(0);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
    process.exit(2);
  }
}

const unknown = chosen.filter((name) => !(name in BENCHMARKS));
if (unknown.length > 0) {
  console.error(
    `No benchmark is called ${unknown.join(', ')}. Choose from: ${Object.keys(BENCHMARKS).join(', ')}, or verdicts <bench>.`,
  );
  process.exit(2);
}

console.log(HEADER);
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (chosen.length === 0 || chosen.includes(name)) await measure();
}
