import { hash } from 'node:crypto';
import xxhash from 'xxhash-wasm';

const { h64ToString, h64Raw } = await xxhash();

/** Names what is approved, kept as evidence or crosses machines. */
export function sha256(content: string | Uint8Array): string {
  return hash('sha256', content);
}

/** Names local work, where speed matters and nobody forges. */
export function quickHash(content: string | Uint8Array): string {
  return typeof content === 'string'
    ? h64ToString(content)
    : h64Raw(content).toString(16).padStart(16, '0');
}

/**
 * The digest of a value's meaning: the order of its keys, and keys left undefined, change nothing.
 */
export function digestOf(value: unknown): string {
  return sha256(canonical(value));
}

export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value) ?? 'null';
  const fields = value as Record<string, unknown>;
  const names = Object.keys(fields).filter((name) => fields[name] !== undefined);
  const members = names.sort().map((name) => `${JSON.stringify(name)}:${canonical(fields[name])}`);
  return `{${members.join(',')}}`;
}
