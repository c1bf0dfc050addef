// How often the recommendation is right, on seeded benches whose true best candidate is known. They
// are simulated, or drawn from a file of real results.
import { randomLcg, randomNormal } from 'd3-random';
import { nextBugs, standingOf } from '../../domain/report/decision/batches.ts';
import { decisionOf } from '../../domain/report/decision/decision.ts';
import { mean } from '../../domain/report/statistics.ts';
import { report } from './measure.ts';
import { readResults } from './real-results.ts';

const WORTH = 50;
const KEYS = ['a', 'b', 'c', 'd'];
const BANDS = [
  [0, 0.6],
  [0.6, 0.8],
  [0.8, 1.01],
];

const random = randomLcg(0.25);
const difficulty = randomNormal.source(random)(0, 2);
const chanceOn = (ability, hardness) => 1 / (1 + Math.exp(hardness - ability));
const POPULATION = Array.from({ length: 2000 }, difficulty);

/**
 * A bug is solved at odds of exp(ability - difficulty), and difficulty is normal with a deviation of
 * 2. Abilities from -1 to 1.4 give true rates from 35 to 70%.
 */
function drawBench(bugCount) {
  const bugs = Array.from({ length: bugCount }, (_, index) => [`p/b${index}`, difficulty()]);
  return KEYS.map((key) => {
    const ability = -1 + 2.4 * random();
    const outcomes = bugs.map(([name, hardness]) => [
      name,
      { solved: Number(random() < chanceOn(ability, hardness)), cost: null },
    ]);
    const rate = mean(POPULATION.map((hardness) => chanceOn(ability, hardness)));
    return { key, value: WORTH * rate, outcomes: new Map(outcomes) };
  });
}

/** Tasks are drawn with replacement, so an agent's true value is its value on the whole file. */
function drawFromResults(agents, bugCount) {
  const left = [...agents];
  const chosen = KEYS.flatMap(() => left.splice(Math.floor(random() * left.length), 1));
  const tasks = Array.from({ length: bugCount }, () =>
    Math.floor(random() * agents[0].results.length),
  );
  return chosen.map(({ key, results }) => ({
    key,
    value: mean(results.map(({ solved, cost }) => WORTH * solved - (cost ?? 0))),
    outcomes: new Map(tasks.map((task, index) => [`p/b${index}`, results[task]])),
  }));
}

/** What each candidate has attempted when a run until decided ends. */
function driveUntilDecided(bench) {
  const driven = bench.map(({ key }) => ({ key, outcomes: new Map() }));
  for (;;) {
    const { contenders, isSettled } = standingOf(driven, WORTH);
    const waiting = bench.flatMap(({ key, outcomes }, index) => {
      const own = driven[index].outcomes;
      const left = contenders.includes(key) ? [...outcomes].filter(([bug]) => !own.has(bug)) : [];
      return left.map(([bug, outcome]) => ({ bug, drive: () => own.set(bug, outcome) }));
    });
    if (isSettled || waiting.length === 0) return driven;
    const batch = nextBugs(
      [...bench[0].outcomes.keys()],
      waiting.map(({ bug }) => bug),
    );
    for (const { bug, drive } of waiting) if (batch.includes(bug)) drive();
  }
}

/** `lost` is in points of solve rate, or their worth. Nobody is chosen if nobody is worth paying. */
function choose(bench, entrants) {
  const { recommendation } = decisionOf(entrants, { worthUsd: WORTH });
  const { candidate, probability, decided } = recommendation ?? {};
  const best = Math.max(...bench.map(({ value }) => value));
  const lost = (100 * (best - (bench.find(({ key }) => key === candidate)?.value ?? 0))) / WORTH;
  return {
    probability,
    decided,
    lost,
    drives: mean(entrants.map(({ outcomes }) => outcomes.size)),
  };
}

function simulate(benchCount, bugCount, draw = drawBench) {
  const benches = Array.from({ length: benchCount }, () => draw(bugCount));
  return {
    full: benches.map((bench) => choose(bench, bench)),
    early: benches.map((bench) => choose(bench, driveUntilDecided(bench))),
  };
}

function reportBands(work, choices, most) {
  for (const [low, high] of BANDS) {
    const band = choices.filter(({ probability }) => probability >= low && probability < high);
    if (band.length === 0) continue;
    const said = 100 * mean(band.map(({ probability }) => probability));
    const right = 100 * mean(band.map(({ lost }) => Number(lost === 0)));
    const figure = `said ${said.toFixed(1)}%, right ${right.toFixed(1)}% of ${band.length}`;
    report(work, figure, `${most} points`, Math.abs(said - right) <= most);
  }
}

export function decision() {
  const thirty = simulate(2000, 30);
  reportBands('Recommendation, 30 bugs', thirty.full, 5);
  reportBands('The same with --until-decided', thirty.early, 8);

  const { full, early } = simulate(1000, 100);
  const saved = 100 - mean(early.map(({ drives }) => drives));
  report('--until-decided, 100 bugs', `${saved.toFixed(1)}% fewer drives`, '35%', saved >= 35);
  const [before, after] = [full, early].map((choices) => mean(choices.map(({ lost }) => lost)));
  const figure = `${after.toFixed(2)} points, against ${before.toFixed(2)}`;
  report('What its choices lose', figure, '0.2 more', after - before <= 0.2);
}

/** The same on a CSV of real agents' results, with their costs. */
export function decisionOnResults(path) {
  const agents = readResults(path);
  for (const bugCount of [30, 100]) {
    const { full, early } = simulate(1000, bugCount, (count) => drawFromResults(agents, count));
    reportOnResults(`Real results, ${bugCount} tasks`, full, 5);
    reportOnResults('The same with --until-decided', early, 8);
  }
}

function reportOnResults(work, choices, most) {
  const share = (isOne) => `${(100 * mean(choices.map((one) => Number(isOne(one))))).toFixed(1)}%`;
  const figures = [
    `named the best ${share(({ lost }) => lost === 0)}`,
    `said "Use X" ${share(({ decided }) => decided === true)}`,
    `${mean(choices.map(({ drives }) => drives)).toFixed(1)} tasks for each agent`,
  ];
  report(work, figures.join(', '));
  reportBands(work, choices, most);
}
