import { agentNamed } from '../../adapters/agents/index.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Cell } from '../bench/cell.ts';
import { isUnfinished } from '../evidence/attempts.ts';
import { readEvidence } from '../evidence/cell-state.ts';
import { type Claim, FILES, type Result } from '../evidence/documents.ts';
import { resolveAccess } from './access.ts';
import { AgentWorkspace } from './agent-workspace.ts';
import { recoverLogin } from './login/copy.ts';
import { closeEntry, NO_CHANGE } from './record.ts';

/** The entry of a drive whose bakeoff died. */
export function abandonedEntry(cell: Cell): Entry | undefined {
  if (!cell.slot.entries.some(isUnfinished)) return undefined;
  const last = cell.slot.lastOwnEntry;
  return last && isUnfinished(last) && !cell.slot.isLocked ? last : undefined;
}

/** Stores what a crashed drive left as an interrupted attempt, with its work and its cost. */
export async function recover(cell: Cell): Promise<void> {
  const release = cell.slot.lock();
  if (!release) return;
  try {
    const entry = cell.slot.lastOwnEntry;
    const claim = entry && isUnfinished(entry) ? entry.claim<Claim>() : undefined;
    if (entry && claim) await storeInterrupted(cell, entry, claim);
  } finally {
    release();
    cell.slot.refresh();
  }
}

async function storeInterrupted(cell: Cell, entry: Entry, claim: Claim): Promise<void> {
  const result: Result = {
    ended: 'interrupted',
    reason: 'bakeoff ended before the drive did',
    seconds: null,
    usage: null,
  };
  const agentWorkspace = claim.origin === 'agent' ? await AgentWorkspace.find(cell) : undefined;
  if (!agentWorkspace) return closeEntry(entry, claim, result, NO_CHANGE);

  await agentWorkspace.workspace.endLeftovers();
  const tokens = recoverLogin(agentWorkspace.workspace.spec.folder);
  const reader = agentNamed(String(claim.key.inputs.agent)).reader(agentWorkspace.workspace.host);
  reader.read(entry.text(FILES.stream) ?? '', 'stdout');
  const { secrets } = await resolveAccess(cell.candidate);
  secrets.add(tokens);
  const capture = await agentWorkspace.mask(await agentWorkspace.capture(), secrets);
  closeEntry(entry, claim, { ...result, usage: reader.usage() ?? null }, capture);
  await agentWorkspace.remove();
}

/** Takes an interrupted attempt as it stands, so that it is scored. */
export function acceptInterrupted(cell: Cell): void {
  const evidence = readEvidence(cell);
  if (evidence?.state !== 'interrupted' || isUnfinished(evidence.entry)) return;
  // It holds no time, so that two clones write the same file.
  evidence.entry.addDocument(FILES.accepted, {});
}
