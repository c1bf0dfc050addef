import type { Kind, TicketSource } from '../../manifest/types.ts';
import type { Bug } from '../bench/project.ts';
import type { Evidence } from '../evidence/cell-state.ts';
import type { StoredProof } from '../evidence/documents.ts';
import { runsSuite } from '../evidence/judging-inputs.ts';
import { type Size, sizeOfDiff } from '../judge/size.ts';
import { bugCaveats } from './caveats.ts';

/** What reports say of a bug. */
export interface BugRow {
  project: string;
  id: string;
  kind: Kind;
  title: string;
  ticket_source: TicketSource;
  /** Both are null until one of its attempts is scored. */
  size: Size | null;
  fixed_at: string | null;
  /** False if no test outside the oracle's files is run. */
  suite: boolean;
  caveats: string[];
}

/** `agents` is how many have a scored attempt on any bug. */
export function readBugRow(bug: Bug, evidence: Evidence[], agents: number): BugRow {
  const verdicts = evidence.flatMap(({ verdict }) => verdict ?? []);
  const name = verdicts[0]?.proof;
  const proof = name ? bug.proofs.document<StoredProof>(`${name}.json`) : undefined;
  return {
    project: bug.project.id,
    id: bug.id,
    kind: bug.kind,
    title: bug.title,
    ticket_source: bug.ticketSource,
    size: proof ? sizeOfDiff(proof.real_fix) : null,
    fixed_at: verdicts.find(({ fixed_at }) => fixed_at)?.fixed_at ?? null,
    suite: runsSuite(bug),
    caveats: bugCaveats(bug, evidence, agents, proof),
  };
}
