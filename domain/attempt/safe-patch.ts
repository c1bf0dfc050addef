import type { Capture } from '../../adapters/git/capture.ts';
import type { Secrets } from '../evidence/secrets.ts';

/** Only added lines, since the others must match the baseline. latin1 keeps each byte as it is. */
export function maskPatch(capture: Capture, secrets: Secrets): Capture {
  return {
    ...capture,
    leftOut: capture.leftOut?.map(({ path, reason }) => ({ path: secrets.mask(path), reason })),
    patch: Buffer.from(
      capture.patch.toString('latin1').replace(/^\+(?!\+\+ ).*/gm, secrets.mask),
      'latin1',
    ),
  };
}
