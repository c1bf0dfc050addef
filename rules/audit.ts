import { digestAgentExtras, resolveAccess } from '../domain/attempt/access.ts';
import { digestServerCode } from '../domain/attempt/mcp-access.ts';
import { auditCell, reviewDigest } from '../domain/audit/audit-cell.ts';
import type { Finding } from '../domain/audit/finding.ts';
import { exactFileDigests } from '../domain/bench/candidates.ts';
import type { Cell } from '../domain/bench/cell.ts';
import { oracleDigest } from '../domain/evidence/judging-inputs.ts';
import { defineRule } from '../pipeline/rule.ts';
import { arm } from './arm.ts';
import { inspect } from './inspect.ts';
import { install } from './install.ts';
import { prepare } from './prepare.ts';

/** Reads all that the agent will see, and blocks the drive if the answer is there. */
export const audit = defineRule({
  name: 'audit',
  version: 6,
  quiet: true,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({
    resolved: inspect(cell.bug),
    arming: arm(cell.bug),
    layer: install.baseline(cell.bug),
    handoff: prepare(cell),
  }),
  inputs: async (cell, { resolved, arming, layer, handoff }) => ({
    cell: cell.name,
    ...handoff,
    ...exactFileDigests(cell.candidate),
    oracle: oracleDigest(cell.bug),
    proof: arming.digest,
    fix: resolved.commits.fix,
    reference: resolved.reference,
    install: layer.key,
    review: reviewDigest(cell.bug),
    stories: await digestAgentExtras(cell),
    servers: await digestServerCode(cell.candidate),
  }),
  async run(cell, given) {
    const { agentFolders } = await resolveAccess(cell.candidate);
    return auditCell(cell, { ...given, agentFolders });
  },
  passes: (findings: Finding[]) => !findings.some(({ severity }) => severity === 'blocks'),
});
