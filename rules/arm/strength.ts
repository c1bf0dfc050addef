import { FILE_MODE } from '../../adapters/folders.ts';
import { defineRule } from '../../pipeline/rule.ts';
import type { Bug } from '../bench/project.ts';
import { proofsOf } from '../evidence/verdicts.ts';
import { judgementOf, testOnce } from '../score/judge.ts';
import { proofName } from '../score/score.ts';
import { codeHunks, type Hunk } from '../testing/hunks.ts';
import { judgingInputs } from '../testing/inputs.ts';
import { type Lab, siteGates, siteNeeds } from '../testing/site.ts';
import { type Armed, arm } from './arm.ts';

const MOST_HUNKS = 12;

export interface Strength {
  hunks: number;
  tried: number;
  /** "path:line" of each hunk of the real fix that the oracle passes without. */
  unneeded: string[];
}

/** Scores the real fix with each hunk left out in turn. An oracle that does not miss one would accept half a fix. */
export const strength = defineRule({
  name: 'strength',
  version: 1,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ arming: arm(bug), ...siteNeeds(bug) }),
  gates: siteGates,
  inputs: (bug, { arming, facts, layer }) => ({
    bug: bug.name,
    proof: proofName(facts, arming),
    ...judgingInputs(bug),
    install: layer.key,
  }),
  async run(bug, site, context) {
    const measured = await measure({ bug, site, context }, site.arming);
    proofsOf(bug).addDocument(strengthFile(proofName(site.facts, site.arming)), measured);
    return measured;
  },
});

export function strengthFile(proof: string): string {
  return `${proof}.strength.json`;
}

export function describeStrength({ hunks, tried, unneeded }: Strength): string {
  const ofAll = tried < hunks ? ` tried, of ${hunks}` : '';
  const needed = `the oracle needs ${tried - unneeded.length} of ${tried} hunks${ofAll}`;
  return unneeded.length > 0 ? `${needed}; not ${unneeded.join(', ')}` : needed;
}

async function measure(lab: Lab, { proof }: Armed): Promise<Strength> {
  const { mirror } = lab.bug.project;
  const { baseline, reference } = lab.site.facts;
  const hunks = await codeHunks(mirror, baseline, reference);
  const tried = hunks.slice(0, MOST_HUNKS);
  const oracleOnly = { ...proof, pass_to_pass: [] };
  const unneeded: string[] = [];
  for (const hunk of tried) {
    const place = `${hunk.path}:${hunk.start + 1}`;
    lab.context.progress(`without ${place}`);
    const file = { mode: FILE_MODE, content: without(hunk) };
    const tree = await mirror.applyEdits(reference, new Map([[hunk.path, file]]));
    if (judgementOf(await testOnce(lab, oracleOnly, tree), oracleOnly).quality === 'solved')
      unneeded.push(place);
  }
  return { hunks: hunks.length, tried: tried.length, unneeded };
}

function without({ lines, start, added, removed }: Hunk): Buffer {
  return Buffer.from(
    [...lines.slice(0, start), ...removed, ...lines.slice(start + added.length)].join('\n'),
  );
}
