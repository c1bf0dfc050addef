import { readFileSync } from 'node:fs';
import { FILES_READ } from '../../adapters/agents/workspace-files.ts';
import { listCopiedFiles } from '../bench/candidate-files.ts';
import type { Candidate } from '../bench/candidates.ts';
import { memoize } from '../bench/maps.ts';
import type { Given } from '../evidence/documents.ts';

const SKILL_FILE = /([^/]+)\/SKILL\.md$/;
const SKILL_NAME = /^name:[ \t]*["']?([^"'\r\n]*[^"'\s])/m;

/** The servers and skills that a candidate brings, if any. Only a known CLI shows a skill's use. */
export const readGiven = memoize((candidate: Candidate): Given | undefined => {
  const servers = Object.keys(candidate.mcp ?? {});
  const files = FILES_READ.has(candidate.agent) ? [...listCopiedFiles(candidate)] : [];
  const skills = files.flatMap(([path, from]) => {
    const folder = path.match(SKILL_FILE)?.[1];
    if (!folder) return [];
    return [{ folder, name: readFileSync(from, 'utf8').match(SKILL_NAME)?.[1] ?? folder }];
  });
  return servers.length + skills.length > 0 ? { servers, skills } : undefined;
});
