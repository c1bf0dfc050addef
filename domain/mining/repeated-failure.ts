import { type Funnel, groupRejections, type RejectionGroup } from './funnel.ts';

/** With no bug in the manifest, this many commits that fail alike show that the set-up is wrong. */
const FEWEST_ALIKE = 6;
/** Each bug shows that the set-up can work, so it takes this many more. */
const MORE_FOR_EACH_BUG = 2;

/** These say nothing of the set-up. */
const OF_THE_COMMIT = ['green-at-baseline', 'repeat', 'unfair-oracle'];

/** The way in which commit after commit has failed since the last one armed, if there is one. */
export function findRepeatedFailure(funnel: Funnel): RejectionGroup | undefined {
  const lastArmed = funnel.commits.findLastIndex(({ verdict }) => verdict === 'armed');
  const groups = groupRejections({ ...funnel, commits: funnel.commits.slice(lastArmed + 1) });
  const enough = FEWEST_ALIKE + MORE_FOR_EACH_BUG * funnel.total;
  return groups.filter(isOfSetUp).find(({ commits }) => commits.length >= enough);
}

function isOfSetUp({ verdict, error }: RejectionGroup): boolean {
  const failedOwnCheck = verdict === 'red-at-fix' && error === null;
  return !failedOwnCheck && !OF_THE_COMMIT.includes(verdict);
}
