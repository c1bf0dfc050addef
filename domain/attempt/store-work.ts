import type { Entry } from '../../cache/ledger.ts';
import type { Cell } from '../bench/cell.ts';
import { type Claim, FILES } from '../evidence/documents.ts';
import { addToNote, describeUnstored, type Endings } from '../evidence/kept-work.ts';
import { maskSecrets, type Secrets } from '../evidence/secrets.ts';
import type { AgentWorkspace } from './agent-workspace.ts';
import { closeEntry } from './record.ts';

/** A drive whose agent has ended. */
export interface EndedDrive {
  entry: Entry;
  claim: Claim;
  endings: Endings;
  secrets: Secrets;
  servicesLog?: string;
}

/** Takes the patch, and stores the attempt. It can be repeated from any point at which it failed. */
export async function storeWork(
  agentWorkspace: AgentWorkspace,
  { entry, claim, endings, secrets, servicesLog }: EndedDrive,
): Promise<void> {
  if (servicesLog) entry.add(FILES.services, `${secrets.mask(servicesLog)}\n`);
  const capture = await agentWorkspace.capture();
  const hasChanges = capture.patch.length > 0 || Boolean(capture.oversized?.length);
  const result = hasChanges ? endings.withPatch : endings.withoutPatch;
  closeEntry(entry, claim, result, await agentWorkspace.mask(capture, secrets));
  // The attempt is whole, and a folder that stays behind must not keep it from being scored.
  await agentWorkspace.remove().catch(() => {});
}

/** If `store` fails, notes the cause for `status`, and throws it with the remedy. */
export async function notingFault(cell: Cell, store: () => Promise<void>): Promise<void> {
  try {
    await store();
  } catch (error) {
    const fault = maskSecrets((error as Error).message);
    addToNote(cell.slot, { fault });
    throw new Error(describeUnstored(cell, fault), { cause: error });
  }
}
