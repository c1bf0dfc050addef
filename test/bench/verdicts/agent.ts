import { join, posix } from 'node:path';
import { type Edits, FILE_MODE, writeFiles } from '../../../adapters/system/folders.ts';
import { quote } from '../../../adapters/text/shell.ts';
import { digestOf } from '../../../cache/digest.ts';
import type { Draft } from './draft.ts';
import { changedPaths, ENCODING, move, type Tree } from './tree.ts';

/** An entry of candidates.yaml. */
export interface Candidate {
  key: string;
  agent: 'command';
  command: string;
  mount: string[];
  max_cost_usd: number;
}

const SCRIPT = 'attempt.sh';

/**
 * Writes a script below `parent` that makes the draft's tree with the commands an agent would
 * use. Its key is its content, so an attempt that was driven before is not driven again.
 */
export function writeAgent(draft: Draft, parent: string): Candidate {
  const files = filesOf(draft);
  const key = `a${digestOf([...files]).slice(0, 10)}`;
  const folder = join(parent, key);
  const edits: Edits = new Map();
  for (const [path, text] of files)
    edits.set(path, { mode: FILE_MODE, content: Buffer.from(text, ENCODING) });
  writeFiles(folder, edits);
  const command = `sh -e "$BAKEOFF_MOUNT/${SCRIPT}"`;
  return { key, agent: 'command', command, mount: [folder], max_cost_usd: 1 };
}

/** The script, and under files/ what it writes. */
function filesOf({ fix, moves, tree, commits }: Draft): Tree {
  const moved = new Map(fix.baseline);
  const files: Tree = new Map();
  const script: string[] = [];
  for (const { from, to } of moves) {
    if (moved.has(from)) script.push(makeParent(to), `mv -- ${quote(from)} ${quote(to)}`);
    move(moved, from, to);
  }
  for (const path of changedPaths(moved, tree)) {
    const text = tree.get(path);
    if (text !== undefined) files.set(`files/${path}`, text);
    script.push(text === undefined ? `rm -- ${quote(path)}` : writeCommand(path));
    if (text !== undefined && fix.programs.has(path)) script.push(`chmod +x -- ${quote(path)}`);
  }
  if (commits) script.push('git add --all', 'git commit --quiet --message "Fix the bug"');
  return files.set(SCRIPT, Buffer.from(`${script.join('\n')}\n`).toString(ENCODING));
}

function writeCommand(path: string): string {
  return `${makeParent(path)}; cat "$BAKEOFF_MOUNT"/files/${quote(path)} > ${quote(path)}`;
}

function makeParent(path: string): string {
  return `mkdir -p -- ${quote(posix.dirname(path))}`;
}
