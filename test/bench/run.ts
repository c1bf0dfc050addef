// npm run bench [name...]: each side of each comparison in turn, on repositories that it makes
// itself.
import { arming } from './arming.ts';
import { coldSmoke } from './cold-smoke.ts';
import { decision } from './decision.ts';
import { ranking } from './ranking.ts';
import { summary } from './summary.ts';
import { largeMatrix, smallMatrix } from './unchanged.ts';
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
};

const chosen = process.argv.slice(2);
const unknown = chosen.filter((name) => !(name in BENCHMARKS));
if (unknown.length > 0) {
  console.error(
    `No benchmark is called ${unknown.join(', ')}. Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`,
  );
  process.exit(2);
}

console.log('| Work | Measured | Target | |\n|---|---|---|---|');
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (chosen.length === 0 || chosen.includes(name)) await measure();
}
