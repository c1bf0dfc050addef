// npm run bench verdicts -- <bench>: do bakeoff's verdicts agree with the project's own tests?
import { shellWords } from '../../../adapters/text/shell.ts';
import { openBench } from '../../../domain/bench/bench.ts';
import type { Bug } from '../../../domain/bench/project.ts';
import { capsulesOf, loadProjects } from '../../../domain/bench/projects.ts';
import { someOf } from '../../../domain/bench/words.ts';
import { InputError } from '../../../manifest/input-error.ts';
import type { Sort } from './attempts.ts';
import { Cli } from './cli.ts';
import { agrees, type Comparison, measureBug } from './compare.ts';
import { type Options, parseOptions } from './options.ts';
import { forgetVerdictsOfOtherBuilds, prepareWorkBench } from './work-bench.ts';

/** Gives the exit code: 1 for a disagreement, and 2 for bad input or a bug that was not measured. */
export async function verdicts(args: string[]): Promise<number> {
  try {
    return await measureBench(parseOptions(args));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
    return 2;
  }
}

async function measureBench(options: Options): Promise<number> {
  await prepareWorkBench(options.bench, options.work);
  forgetVerdictsOfOtherBuilds(options.work, options.bakeoff);
  const began = performance.now();
  const cli = new Cli(options);
  const all: Comparison[] = [];
  let isComplete = true;
  for (const bug of await loadBugs(options)) {
    const result = await measureBug(bug, cli, options);
    if ('whyNot' in result) {
      console.log(`${bug.name} is not measured: ${result.whyNot}.`);
      isComplete = false;
      continue;
    }
    const { comparisons, hung } = result;
    for (const one of comparisons) if (options.verbose || !agrees(one)) print(bug, one);
    const leftOut = hung > 0 ? `; left out ${hung} whose tests never end` : '';
    console.log(`${bug.name}: ${tally(comparisons)}${leftOut}`);
    all.push(...comparisons);
  }
  const seconds = Math.round((performance.now() - began) / 1000);
  console.log(
    `\nThe project's tests pass ${passing(all, 'harmless')} and ${passing(all, 'broken')}.`,
  );
  console.log(`In all, with seed ${options.seed}, in ${seconds} s: ${tally(all)}`);
  if (!all.every(agrees)) return 1;
  return isComplete ? 0 : 2;
}

async function loadBugs({ work, sandbox, project, bug: wanted }: Options): Promise<Bug[]> {
  const projects = await loadProjects(openBench(work, { sandbox }), { project });
  const bugs = projects.flatMap(capsulesOf);
  const unknown = wanted?.find((id) => !bugs.some((bug) => bug.id === id));
  if (unknown) throw new InputError(`There is no bug "${unknown}". "bakeoff capsules" lists them.`);
  if (bugs.length === 0) throw new InputError('The bench has no bugs. Run "bakeoff mine" first.');
  return bugs.filter(({ id }) => wanted?.includes(id) ?? true);
}

function print(bug: Bug, comparison: Comparison): void {
  const { done, cell, log, showCommand } = comparison;
  const verdict = [cell?.quality ?? cell?.state ?? 'no cell', cell?.detail].filter(Boolean);
  console.log(`${agrees(comparison) ? 'Agreed' : 'DISAGREED'} on ${bug.name}: ${done.join('; ')}`);
  console.log(`  own tests: ${describeAnswer(comparison)}\n    ${log}`);
  console.log(`  bakeoff: ${verdict.join(', ')}\n    ${shellWords(showCommand)}`);
}

function describeAnswer({ passes, newFailures }: Comparison): string {
  if (passes) return 'pass';
  return newFailures.length > 0 ? `fail ${someOf(newFailures, 3)}` : 'do not build or run';
}

function tally(comparisons: Comparison[]): string {
  const disagreements = comparisons.filter((one) => !agrees(one));
  return `${disagreements.length} of ${comparisons.length} verdicts disagree`;
}

function passing(comparisons: Comparison[], sort: Sort): string {
  const ofSort = comparisons.filter((one) => one.sort === sort);
  return `${ofSort.filter(({ passes }) => passes).length} of ${ofSort.length} ${sort} attempts`;
}
