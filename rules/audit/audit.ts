import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import { defineRule } from '../../pipeline/rule.ts';
import { arm } from '../arm/arm.ts';
import { type Candidate, contentsOf, isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { remember } from '../bench/remember.ts';
import { accessOf } from '../drive/access.ts';
import { inspect } from '../inspect.ts';
import { install } from '../install/install.ts';
import { prepare } from '../prepare/prepare.ts';
import { oracleDigest } from '../testing/inputs.ts';
import type { Finding } from './finding.ts';
import { type Exhibits, findInCell, mcpHandoff } from './search.ts';

/** Reads all that the agent will see, and blocks the drive if the answer is there. */
export const audit = defineRule({
  name: 'audit',
  version: 1,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({
    facts: inspect(cell.bug),
    arming: arm(cell.bug),
    layer: install.baseline(cell.bug),
    handoff: prepare(cell),
  }),
  inputs: async (cell, { facts, arming, layer, handoff }) => ({
    cell: cell.name,
    ...handoff,
    ...contentsOf(cell.candidate),
    oracle: oracleDigest(cell.bug),
    proof: arming.digest,
    fix: facts.commits.fix,
    reference: facts.reference,
    install: layer.key,
    review: reviewDigest(cell.bug),
    stories:
      cell.candidate.agent === 'kitsoki'
        ? digestOf([mcpHandoff(cell.bug), await storiesOf(cell.candidate)])
        : undefined,
  }),
  run: (cell, exhibits) => auditCell(cell, exhibits),
  passes: (findings: Finding[]) => !findings.some(({ severity }) => severity === 'blocks'),
});

/** The digests of what an agent brings of its own, such as Kitsoki's stories. */
export const storiesOf = remember(async (candidate: Candidate): Promise<(string | undefined)[]> => {
  const { agentFolders } = await accessOf(candidate);
  return agentFolders.map((folder) => digestPath(folder, candidate.bench.records.memo));
});

const reviewDigest = remember((bug: Bug): string =>
  digestOf([bug.needsReview, bug.auditAllow.toSorted()]),
);

async function auditCell(cell: Cell, exhibits: Exhibits): Promise<Finding[]> {
  const findings = await findInCell(cell, exhibits);
  return findings.map((finding) => {
    if (finding.severity !== 'blocks') return finding;
    if (cell.bug.auditAllow.includes(finding.name)) return { ...finding, severity: 'waived' };
    // A control reads nothing, so nothing can leak to it.
    return isControl(cell.candidate) ? { ...finding, severity: 'warns' } : finding;
  });
}
