import type { Inputs } from '../../cache/key.ts';
import type { Entry } from '../../cache/ledger.ts';
import {
  type Candidate,
  exactFileDigests,
  type FileDigests,
  loadedFileDigests,
} from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { type Attempt, FILES } from './documents.ts';

// Format 1 first keyed a drive by the exact digests of `mount` and `files`, and now does by the
// portable ones. An attempt with the first kind stays current.

/** The inputs of an attempt's key, as they would be written today. */
export function upgradedInputs(candidate: Candidate, entry: Entry, { key }: Attempt): Inputs {
  if (!key.inputs.mount && !key.inputs.files) return key.inputs;
  return { ...key.inputs, ...(readPinned(entry) ?? findPortable(candidate, key.inputs)) };
}

function readPinned(entry: Entry): FileDigests | undefined {
  if (!entry.names.includes(FILES.digests)) return undefined;
  return entry.document<{ portable: FileDigests }>(FILES.digests)?.portable;
}

/** The portable digests of files that are, byte for byte, what the attempt was keyed by. */
function findPortable(candidate: Candidate, { mount, files }: Inputs): FileDigests | undefined {
  const [exact, portable] = [exactFileDigests(candidate), loadedFileDigests(candidate)];
  const isExact = mount === exact.mount && files === exact.files;
  const isPortable = mount === portable.mount && files === portable.files;
  return isExact && !isPortable ? portable : undefined;
}

/** Stores the portable digests while they can be told, so that a later `git fetch` costs no drive. */
export function pinPortableDigests({ candidate, slot }: Cell): void {
  if (!loadedFileDigests(candidate).mount && !loadedFileDigests(candidate).files) return;
  for (const entry of slot.entries.filter((one) => !readPinned(one))) {
    const inputs = entry.document<Attempt>(FILES.attempt)?.key.inputs;
    const portable = inputs && findPortable(candidate, inputs);
    if (portable) entry.addDocument(FILES.digests, { portable });
  }
}
