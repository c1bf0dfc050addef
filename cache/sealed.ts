import { sha256 } from './digest.ts';
import { toJson } from './files.ts';

/** JSON that carries the digest of its own content, so that an edit or a torn write is noticed. */
export function seal(fields: object): string {
  return toJson({ ...fields, seal: sha256(JSON.stringify(fields)) });
}

/** The sealed fields, or undefined if they are not as they were written. */
export function unseal<Fields>(text: string | undefined): Fields | undefined {
  if (text === undefined) return undefined;
  try {
    const fields = JSON.parse(text) as { seal?: string };
    const digest = fields.seal;
    fields.seal = undefined;
    return digest === sha256(JSON.stringify(fields)) ? (fields as Fields) : undefined;
  } catch {
    return undefined;
  }
}
