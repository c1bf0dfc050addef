import { agentNamed } from '../../adapters/agents/index.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Cell } from '../bench/cell.ts';
import { isUnfinished } from '../evidence/attempts.ts';
import { readEvidence } from '../evidence/cell-state.ts';
import { type Claim, FILES, type Result } from '../evidence/documents.ts';
import { type Endings, findKeptWork, readNote } from '../evidence/kept-work.ts';
import { resolveAccess } from './access.ts';
import { AgentWorkspace } from './agent-workspace.ts';
import { recoverLogin } from './login/copy.ts';
import { closeEntry, NO_CHANGE } from './record.ts';
import { notingFault, storeWork } from './store-work.ts';

const CRASHED: Result = {
  ended: 'interrupted',
  reason: 'bakeoff ended before the drive did',
  seconds: null,
  usage: null,
};

const WORKSPACE_GONE = {
  ended: 'interrupted',
  reason: 'its workspace was deleted before its patch was stored',
} as const;

/** The entry of a drive on this machine that ended with no attempt stored. */
export function abandonedEntry(cell: Cell): Entry | undefined {
  if (!cell.slot.entries.some(isUnfinished)) return undefined;
  const last = cell.slot.lastOwnEntry;
  if (!last || !isUnfinished(last) || cell.slot.isLocked) return undefined;
  return findKeptWork(cell.slot, last)?.place === 'worker' ? undefined : last;
}

/**
 * Stores the attempt of such a drive, with its work and its cost. It is interrupted only if its
 * agent was not seen to end.
 */
export async function recover(cell: Cell): Promise<void> {
  const release = cell.slot.lock();
  if (!release) return;
  try {
    const entry = cell.slot.lastOwnEntry;
    const claim = entry && isUnfinished(entry) ? entry.claim<Claim>() : undefined;
    if (entry && claim) await notingFault(cell, () => storeAbandoned(cell, entry, claim));
  } finally {
    release();
    cell.slot.refresh();
  }
}

async function storeAbandoned(cell: Cell, entry: Entry, claim: Claim): Promise<void> {
  const noted = readNote(cell.slot).endings;
  const agentWorkspace = claim.origin === 'agent' ? await AgentWorkspace.find(cell) : undefined;
  if (!agentWorkspace) {
    const result = noted ? { ...noted.withPatch, ...WORKSPACE_GONE } : CRASHED;
    return closeEntry(entry, claim, result, NO_CHANGE);
  }

  const { workspace } = agentWorkspace;
  await workspace.endLeftovers();
  const { secrets } = await resolveAccess(cell.candidate);
  secrets.add(recoverLogin(workspace.spec.folder));
  const endings = noted ?? (await readCrashEndings(entry, claim, workspace));
  await storeWork(agentWorkspace, { entry, claim, endings, secrets });
}

async function readCrashEndings(entry: Entry, claim: Claim, { host }: Workspace): Promise<Endings> {
  const { readSpending } = await import('./spending.ts');
  const { agent, model } = claim.key.inputs;
  const reader = agentNamed(String(agent)).reader(host);
  reader.read(entry.text(FILES.stream) ?? '', 'stdout');
  const result = { ...CRASHED, ...readSpending(reader, model?.toString()) };
  return { withPatch: result, withoutPatch: result };
}

/** Takes an interrupted attempt as it stands, so that it is scored. */
export function acceptInterrupted(cell: Cell): void {
  const evidence = readEvidence(cell);
  if (evidence?.state !== 'interrupted' || isUnfinished(evidence.entry)) return;
  // It holds no time, so that two clones write the same file.
  evidence.entry.addDocument(FILES.accepted, {});
}
