import type { Dependencies } from '../../adapters/ecosystems/ecosystem.ts';
import { managerOf } from '../../adapters/ecosystems/package-manager.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Reason } from '../arm/proof.ts';
import type { Project } from '../bench/project.ts';
import { untriedBuild } from './detect-node.ts';
import { ecosystemOf, type Guess } from './guess.ts';
import type { Lead } from './rank.ts';

/** A commit that did not arm as it was first proposed. */
export interface Setback {
  project: Project;
  lead: Lead;
  tree: Dependencies;
  guess?: Guess;
  reason: Reason;
  /** What the oracle printed with the fix, if it got to run. */
  log: string;
}

/** Gives other settings to try, if they could mend this setback. */
type Remedy = (setback: Setback) => BugEntry | undefined | Promise<BugEntry | undefined>;

const REMEDIES: Remedy[] = [outsideUtc, withBuildScript, withPackagesOfItsDay, withoutLintErrors];

export async function remediesFor(setback: Setback): Promise<BugEntry[]> {
  const found = await Promise.all(REMEDIES.map((remedy) => remedy(setback)));
  return found.filter((settings) => settings !== undefined);
}

function outsideUtc({ lead, reason, guess }: Setback): BugEntry | undefined {
  if (reason !== 'green-at-baseline' && reason !== 'red-at-fix') return undefined;
  if (!/time ?zone|\bDST\b|daylight|\bUTC\b/i.test(lead.message)) return undefined;
  return { env: { ...guess?.env, TZ: 'America/New_York' } };
}

function withBuildScript({ project, reason, tree, guess }: Setback): BugEntry | undefined {
  const build = untriedBuild(tree, guess);
  return reason === 'red-at-fix' && build && build !== project.settings.build
    ? { build }
    : undefined;
}

async function withPackagesOfItsDay(setback: Setback): Promise<BugEntry | undefined> {
  const { reason, tree, guess } = setback;
  if (reason !== 'install-failed' && reason !== 'red-at-fix') return undefined;
  if (ecosystemOf(guess) !== 'node' || managerOf(tree) !== 'npm') return undefined;
  return {
    install: `npm install --legacy-peer-deps --ignore-scripts --before=${await dayAfter(setback)}`,
  };
}

/** Each Rust release warns of more, and a crate that denies warnings stops compiling. */
function withoutLintErrors({ guess, log }: Setback): BugEntry | undefined {
  if (ecosystemOf(guess) !== 'rust' || !/\[(deny|forbid)\(/.test(log)) return undefined;
  return { env: { RUSTFLAGS: '--cap-lints=warn' } };
}

/** Commit dates can run backwards, so this takes the newest among recent ancestors. */
async function dayAfter({ project, lead }: Setback): Promise<string> {
  const log = await project.mirror.run(['log', '-200', '--format=%ct', lead.id]);
  const newest = Math.max(...log.toString().split('\n').map(Number));
  return new Date((newest + 86_400) * 1000).toISOString().slice(0, 10);
}
