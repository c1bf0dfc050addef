// npm run bench [name...]: each side of each comparison in turn, on repositories that it makes
// itself. npm run bench verdicts measures a bench that it is given.
import { arming } from './arming.ts';
import { coldSmoke } from './cold-smoke.ts';
import { decision } from './decision.ts';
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

const chosen = process.argv.slice(2);
if (chosen[0] === 'verdicts') process.exit(await verdicts(chosen.slice(1)));

const unknown = chosen.filter((name) => !(name in BENCHMARKS));
if (unknown.length > 0) {
  console.error(
    `No benchmark is called ${unknown.join(', ')}. Choose from: ${Object.keys(BENCHMARKS).join(', ')}, or verdicts <bench>.`,
  );
  process.exit(2);
}

console.log('| Work | Measured | Target | |\n|---|---|---|---|');
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (chosen.length === 0 || chosen.includes(name)) await measure();
}
