// A patch is bytes, and JSON holds only Unicode. A file in Latin-1 gives a patch that is not UTF-8.

import { isUtf8 } from 'node:buffer';

/** For people to read. Bytes that are not UTF-8 are spelled out, as in "caf\xe9". */
export function readableText(patch: Buffer): string {
  if (isUtf8(patch)) return patch.toString();
  return patch.toString('latin1').replace(/[\x80-\xff]+/g, (characters) => {
    const bytes = Buffer.from(characters, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : bytes.toString('hex').replace(/../g, '\\x$&');
  });
}

/** Undefined for a patch that JSON can hold as it is. */
export function base64UnlessUtf8(patch: Buffer): string | undefined {
  return isUtf8(patch) ? undefined : patch.toString('base64');
}
