import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readBytes, writeOnce } from '../../cache/files.ts';
import type { Bench } from '../bench/bench.ts';
import type { Attempt } from './documents.ts';

// What holds a secret lies in a folder that git ignores and only its owner can open. It is
// compressed, so that a search of the disk does not print it.

const EXACT_PATCH = 'patch.diff.gz';
const SECRETS = 'secrets.json.gz';

/** A patch as the agent wrote it, and the secrets that are in it. */
export interface ExactPatch {
  patch: Buffer;
  secrets: string[];
}

/** Returns where it is kept, from the bench. */
export function keepExactPatch(bench: Bench, { patch, secrets }: ExactPatch): string {
  const path = `.artifacts/private/${randomUUID()}`;
  saveSecrets(join(bench.root, path), secrets);
  writeOnce(join(bench.root, path, EXACT_PATCH), gzipSync(patch));
  return path;
}

/** Undefined if the patch was not masked, or was masked on another machine. */
export function readExactPatch(
  bench: Bench,
  { exact_patch: path }: Attempt,
): ExactPatch | undefined {
  const compressed = path && readBytes(join(bench.root, path, EXACT_PATCH));
  if (!compressed) return undefined;
  return { patch: gunzipSync(compressed), secrets: readSecrets(join(bench.root, path)) };
}

export function lacksExactPatch(bench: Bench, { exact_patch: path }: Attempt): boolean {
  return path !== undefined && !existsSync(join(bench.root, path, EXACT_PATCH));
}

export function saveSecrets(folder: string, secrets: string[]): void {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  writeOnce(join(folder, '.gitignore'), '*\n');
  writeOnce(join(folder, SECRETS), gzipSync(JSON.stringify(secrets)));
}

export function readSecrets(folder: string): string[] {
  const compressed = readBytes(join(folder, SECRETS));
  return compressed ? (JSON.parse(String(gunzipSync(compressed))) as string[]) : [];
}
