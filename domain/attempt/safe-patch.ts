import type { Capture } from '../../adapters/git/capture.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import type { Edits } from '../../adapters/system/folders.ts';
import type { Bug } from '../bench/project.ts';
import { keepExactPatch } from '../evidence/private-files.ts';
import type { Secrets } from '../evidence/secrets.ts';

/** A capture that is safe to commit. */
export interface SafeCapture extends Capture {
  /** Where the exact patch is kept, if masking altered it. */
  exactPatch?: string;
}

export async function maskCapture(
  { bench, mirror }: Pick<Bug, 'bench' | 'mirror'>,
  baseline: string,
  capture: Capture,
  secrets: Secrets,
): Promise<SafeCapture> {
  const leftOut = capture.leftOut?.map(({ path, reason }) => ({
    path: secrets.mask(path),
    reason,
  }));
  const masked = await maskPatch(mirror, baseline, capture.patch, secrets);
  if (!masked) return { ...capture, leftOut };
  const exactPatch = keepExactPatch(bench, { patch: capture.patch, secrets: masked.found });
  return { ...capture, leftOut, patch: masked.patch, exactPatch };
}

/**
 * The patch between the masked files before and after, since a patch's own text hides what is in a
 * binary file or spans lines. Undefined if it shows no secret.
 */
export async function maskPatch(
  repository: Repository,
  baseline: string,
  exact: Buffer,
  secrets: Secrets,
): Promise<{ patch: Buffer; found: string[] } | undefined> {
  if (secrets.values.length === 0 || exact.length === 0) return undefined;
  const tree = await repository.applyPatch(baseline, exact);
  const before = await repository.edits(tree, baseline);
  const after = await repository.edits(baseline, tree);
  const found = [
    ...new Set([before, after].flatMap(textsOf).flatMap((text) => secrets.foundIn(text))),
  ];
  if (found.length === 0) return undefined;
  const from = await repository.applyEdits(baseline, maskEdits(before, secrets));
  const to = await repository.applyEdits(from, maskEdits(after, secrets));
  const patch = await repository.diff(from, to);
  return withoutIds(patch) === withoutIds(exact) ? undefined : { patch, found };
}

/** latin1 keeps each byte as it is. */
function textsOf(edits: Edits): string[] {
  return [...edits].flatMap(([path, file]) => [path, file?.content.toString('latin1') ?? '']);
}

function maskEdits(edits: Edits, { mask }: Secrets): Edits {
  const masked: Edits = new Map();
  for (const [path, file] of edits) {
    const content = Buffer.from(mask(file?.content.toString('latin1') ?? ''), 'latin1');
    masked.set(mask(path), file && { ...file, content });
  }
  return masked;
}

/** A blob's id also depends on lines that the patch does not show. */
function withoutIds(patch: Buffer): string {
  return patch.toString('latin1').replace(/^index .*\n/gm, '');
}
