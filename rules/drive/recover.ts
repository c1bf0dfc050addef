import { agentNamed } from '../../adapters/agents/index.ts';
import { endMarked } from '../../adapters/process.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Cell } from '../bench/cell.ts';
import { type Claim, FILES, type Result } from '../evidence/documents.ts';
import { evidenceOf } from '../evidence/evidence.ts';
import { isUnfinished } from '../evidence/standing.ts';
import { accessOf } from './access.ts';
import { Desk } from './desk.ts';
import { closeEntry, NO_CHANGE } from './record.ts';
import { masked } from './run-agent.ts';

/** The entry of a drive whose bakeoff died. */
export function abandonedEntry(cell: Cell): Entry | undefined {
  const { ledger } = cell.bug.project.bench;
  const last = ledger.entries(cell.name).at(-1);
  return last && isUnfinished(last) && !ledger.isHeld(cell.name) ? last : undefined;
}

/** Stores what a crashed drive left as an interrupted attempt, with its work and its cost. */
export async function recover(cell: Cell): Promise<void> {
  const { ledger } = cell.bug.project.bench;
  const release = ledger.hold(cell.name);
  if (!release) return;
  try {
    const entry = ledger.entries(cell.name).at(-1);
    const claim = entry && isUnfinished(entry) ? entry.claim<Claim>() : undefined;
    if (entry && claim) await salvage(cell, entry, claim);
  } finally {
    release();
    ledger.refresh(cell.name);
  }
}

async function salvage(cell: Cell, entry: Entry, claim: Claim): Promise<void> {
  const result: Result = {
    ended: 'interrupted',
    reason: 'bakeoff ended before the drive did',
    seconds: null,
    usage: null,
  };
  const desk = claim.origin === 'agent' ? await Desk.find(cell) : undefined;
  if (!desk) return closeEntry(entry, claim, result, NO_CHANGE);

  await endMarked(desk.workspace.marker);
  const reader = agentNamed(String(claim.key.inputs.agent)).reader(desk.workspace.host);
  reader.read(String(entry.bytes(FILES.stream) ?? ''), 'stdout');
  const capture = masked(await desk.capture(), await accessOf(cell.candidate));
  closeEntry(entry, claim, { ...result, usage: reader.usage() ?? null }, capture);
  await desk.clear();
}

/** Takes an interrupted attempt as it stands, so that it is scored. */
export function acceptInterrupted(cell: Cell): void {
  const evidence = evidenceOf(cell);
  if (evidence?.state !== 'interrupted' || isUnfinished(evidence.entry)) return;
  evidence.entry.addDocument(FILES.accepted, { accepted_at: new Date().toISOString() });
}
