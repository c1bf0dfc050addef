import { randomLcg, randomNormal } from 'd3-random';
import { findFall } from '../../domain/report/trend/alarm.ts';
import { noticeableFall } from '../../domain/report/trend/reach.ts';
import { report } from './measure.ts';

const YEARS = 2000;
const RATE = 0.6;

/** Gives a function that plays one round at a rate, on tasks whose log-odds have a deviation of 2. */
function newBench(random, tasks) {
  const difficulties = Array.from({ length: tasks }, randomNormal.source(random)(0, 2));
  const chancesFor = (ability) => difficulties.map((one) => 1 / (1 + Math.exp(one - ability)));
  const chancesAt = (rate) => {
    let ability = 0;
    for (let step = 4; step > 0.001; step /= 2) {
      const solved = chancesFor(ability).reduce((total, chance) => total + chance);
      ability += solved < rate * tasks ? step : -step;
    }
    return chancesFor(ability);
  };
  const result = (chance) => ({ passes: Number(random() < chance), trials: 1, cost: null });
  return (rate, rounds) => {
    const chances = chancesAt(rate);
    return Array.from(
      { length: rounds },
      () => new Map(chances.map((one, task) => [task, result(one)])),
    );
  };
}

/** The share of seeded benches that raise the alarm in the `after` rounds that follow `before`. */
export function alarmShare({ benches, before, after, points, tasks = 100 }) {
  const random = randomLcg(0.42);
  let alarms = 0;
  for (let bench = 0; bench < benches; bench += 1) {
    const play = newBench(random, tasks);
    const rounds = [...play(RATE, before), ...play(RATE - points / 100, after)];
    if (rounds.some((_, index) => index >= before && findFall(rounds.slice(0, index + 1))))
      alarms += 1;
  }
  return alarms / benches;
}

export function trend() {
  const show = (share) => `${(100 * share).toFixed(1)}%`;
  for (const years of [1, 3]) {
    const share = alarmShare({
      benches: Math.ceil(YEARS / years),
      before: 1,
      after: 12 * years - 1,
      points: 0,
    });
    const work = `An unchanged agent raises an alarm in ${12 * years} rounds`;
    report(work, show(share), `${5 * years}%`, share <= 0.05 * years);
  }
  for (let before = 1; before < 12; before += 1) {
    const share = alarmShare({ benches: YEARS, before, after: 2, points: 20 });
    const work = `A fall of 20 points in round ${before + 1} is caught within two rounds`;
    report(work, show(share), '80%', share >= 0.8);
  }
  for (const [tasks, before] of [
    [30, 1],
    [30, 6],
    [100, 1],
    [100, 6],
  ]) {
    const points = noticeableFall({ tasks, rate: RATE, attempts: before, trials: 1 });
    const share = alarmShare({ benches: YEARS, before, after: 2, points, tasks });
    report(
      `The fall said to be noticed, ${points} points for ${tasks} tasks after round ${before}`,
      show(share),
    );
  }
}
