import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readUntrusted } from '../system/folders.ts';
import type { AgentJob } from './agent.ts';

const NAMES_FILE = 'mcp-servers.txt';

/** Most agents join a server's name to its tool's, so a reader needs the names to part them. */
export function saveServerNames({ mcp, host }: AgentJob): void {
  if (mcp) writeFileSync(join(host.io, NAMES_FILE), Object.keys(mcp).join('\n'));
}

/** The longest come first, since one name may begin with another. */
export function readServerNames(io: string): string[] {
  const names = readUntrusted(join(io, NAMES_FILE))?.split('\n').filter(Boolean) ?? [];
  return names.sort((one, other) => other.length - one.length);
}

/** The text of what an MCP tool gave. Other parts, such as images, are left out. */
export function textOfParts(parts: { text?: string }[]): string {
  return parts.flatMap(({ text }) => text ?? []).join('\n');
}
