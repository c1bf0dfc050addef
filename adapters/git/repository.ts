import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import QuickLru from 'quick-lru';
import type { Edits, FileContent } from '../system/folders.ts';
import type { Call } from '../system/process.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { type Staging, writeCheckout } from './attributes.ts';
import { fields, git, joinFields, line, tryGit } from './git.ts';

const NEEDLES_AT_ONCE = 100;

export const SUBMODULE_MODE = '160000';
const ABSENT_MODE = '000000';
const CACHED_OUTPUTS = 16;

export interface TreeEntry {
  path: string;
  mode: string;
  id: string;
}

/** A bare repository of our own. Everything here works on objects, and nothing needs a checkout. */
export class Repository {
  private readonly cachedOutput = new QuickLru<string, Buffer>({ maxSize: CACHED_OUTPUTS });

  constructor(readonly folder: string) {}

  run(args: string[], options: Call = {}): Promise<Buffer> {
    return git([`--git-dir=${this.folder}`, ...args], options);
  }

  /**
   * For a question about trees that are named by id. Its answer never changes, and testing asks it
   * again and again.
   */
  private async runCached(args: string[]): Promise<Buffer> {
    const question = args.join('\0');
    const answer = this.cachedOutput.get(question) ?? (await this.run(args));
    this.cachedOutput.set(question, answer);
    return answer;
  }

  /** The full id of each name, or undefined where there is none or more than one. */
  async resolve(names: string[]): Promise<(string | undefined)[]> {
    const input = names.map((name) => `${name}\n`).join('');
    const answers = (await this.run(['cat-file', '--batch-check=%(objectname)'], { input }))
      .toString()
      .split('\n');
    return names.map((_, index) => answers[index]?.match(/^[0-9a-f]+$/)?.[0]);
  }

  async list(tree: string): Promise<(TreeEntry & { size: number })[]> {
    return fields(await this.runCached(['ls-tree', '-r', '-l', '-z', tree])).map((row) => {
      const tab = row.indexOf('\t');
      const [mode = '', , id = '', size] = row.slice(0, tab).split(/ +/);
      return { path: row.slice(tab + 1), mode, id, size: Number(size) || 0 };
    });
  }

  /** The ids of a tree and of all that it holds. */
  async objectsOf(tree: string): Promise<Set<string>> {
    return new Set(
      line(await this.run(['rev-list', '--objects', '--no-object-names', tree])).split('\n'),
    );
  }

  /** The content of each blob, named by id or as "tree:path". Undefined where there is none. */
  async blobs(names: string[]): Promise<(Buffer | undefined)[]> {
    if (names.length === 0) return [];
    const lines: string[] = [];
    for (const name of names) lines.push(/[\r\n]/.test(name) ? await this.findId(name) : name);
    const input = `${lines.join('\n')}\n`;
    const output = await this.run(['cat-file', '--batch=%(objecttype) %(objectsize)'], { input });
    let offset = 0;
    return names.map(() => {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = output.toString('utf8', offset, start).match(/^(\w+) (\d+)\n$/) ?? [];
      offset = size === undefined ? start : start + Number(size) + 1;
      return type === 'blob' ? output.subarray(start, offset - 1) : undefined;
    });
  }

  /** For a name that cannot stand on one line. Empty if there is no such object. */
  private async findId(name: string): Promise<string> {
    const args = [`--git-dir=${this.folder}`, 'rev-parse', '--quiet', '--verify', name];
    return line((await tryGit(args)).stdout);
  }

  /** The text of those of `paths` that `tree` has. */
  async texts(tree: string, paths: string[]): Promise<Map<string, string>> {
    const blobs = await this.blobs(paths.map((path) => `${tree}:${path}`));
    return new Map(
      paths.flatMap((path, index) => (blobs[index] ? [[path, String(blobs[index])]] : [])),
    );
  }

  async files(entries: TreeEntry[]): Promise<Map<string, FileContent>> {
    const blobs = await this.blobs(entries.map((entry) => entry.id));
    return new Map(
      entries.map(({ path, mode }, index) => [
        path,
        { mode, content: blobs[index] ?? Buffer.alloc(0) },
      ]),
    );
  }

  /** What turns one tree into another. A deleted path has the mode 000000. */
  async changes(from: string, to: string, pathspecs: string[] = []): Promise<TreeEntry[]> {
    if (from === to) return [];
    const rows = fields(
      await this.runCached(['diff-tree', '-r', '-z', '--no-renames', from, to, '--', ...pathspecs]),
    );
    return rows.flatMap((row, index) => {
      const [, mode = '', , id = ''] = row.split(' ');
      return index % 2 === 0 ? [{ path: rows[index + 1] ?? '', mode, id }] : [];
    });
  }

  /** The files that git takes for moved, old path to new. A short file that is edited too keeps little. */
  async moves(from: string, to: string): Promise<Map<string, string>> {
    const flags = ['-r', '-z', '--find-renames=30%', '--diff-filter=R', '--name-status'];
    const rows = fields(await this.runCached(['diff-tree', ...flags, from, to]));
    const starts = [...rows.keys()].filter((index) => index % 3 === 0);
    return new Map(starts.map((index) => [rows[index + 1] ?? '', rows[index + 2] ?? '']));
  }

  async edits(from: string, to: string, pathspecs: string[] = []): Promise<Edits> {
    const changes = await this.changes(from, to, pathspecs);
    const files = await this.files(changes.filter((change) => change.mode !== ABSENT_MODE));
    return new Map(changes.map(({ path }) => [path, files.get(path) ?? null]));
  }

  /** A binary-safe patch. */
  async diff(from: string, to: string): Promise<Buffer> {
    const flags = ['-r', '-p', '--binary', '--full-index', '--no-renames'];
    return quoteHeaders(await this.run(['diff-tree', ...flags, from, to]));
  }

  /** The tree that a patch makes of `tree`. */
  async applyPatch(tree: string, patch: Buffer): Promise<string> {
    if (patch.length === 0) return tree;
    return this.stage(tree, (run) =>
      run(['apply', '--cached', '--whitespace=nowarn'], { input: patch }),
    );
  }

  async applyEdits(tree: string, edits: Edits): Promise<string> {
    const entries: TreeEntry[] = [];
    for (const [path, file] of edits) {
      entries.push(
        file ? { path, mode: file.mode, id: await this.store(file.content) } : removal(path, tree),
      );
    }
    return this.applyEntries(tree, entries);
  }

  async applyEntries(tree: string, entries: TreeEntry[]): Promise<string> {
    if (entries.length === 0) return tree;
    const input = joinFields(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
    return this.stage(tree, (run) => run(['update-index', '-z', '--index-info'], { input }));
  }

  /** Writes a tree's files into `folder` as a checkout does, and returns their paths. */
  async checkOut(tree: string, folder: string): Promise<string[]> {
    await writeCheckout(this.folder, tree, folder);
    return (await this.list(tree)).map(({ path }) => path);
  }

  async store(content: Buffer): Promise<string> {
    return line(
      await this.run(['hash-object', '-w', '--no-filters', '--stdin'], { input: content }),
    );
  }

  /** Starts from `tree`, or from nothing, and returns the tree that `change` leaves. */
  async stage(
    tree: string | undefined,
    change: (run: Staging) => Promise<unknown>,
  ): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.folder, `index-${randomUUID()}`) };
    const run: Staging = (args, options) => this.run(args, { ...options, env });
    try {
      await run(['read-tree', tree ?? '--empty']);
      await change(run);
      return line(await run(['write-tree']));
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  /** The text files of `tree` that hold any of `needles`. */
  async findFiles(tree: string, needles: string[]): Promise<string[]> {
    if (needles.length === 0) return [];
    const args = [`--git-dir=${this.folder}`, 'grep', '-I', '-l', '-z', '-F', '-f', '-', tree];
    const { stdout } = await tryGit(args, { input: needles.join('\n') });
    return fields(stdout).map((name) => name.slice(tree.length + 1));
  }

  /**
   * Those of `needles` that some text file of `tree` holds. They go to git as one pattern, since it
   * searches a file again for each of several, at every line that matches.
   */
  async findStrings(tree: string, needles: string[]): Promise<Set<string>> {
    const args = [`--git-dir=${this.folder}`, 'grep', '-I', '-h', '-E', '-f', '-', tree];
    const found = new Set<string>();
    for (let start = 0; start < needles.length; start += NEEDLES_AT_ONCE) {
      const some = needles.slice(start, start + NEEDLES_AT_ONCE);
      const input = some.filter(Boolean).map(escapeRegExp).join('|');
      const lines = (await tryGit(args, { input })).stdout.toString();
      for (const needle of some) if (lines.includes(needle)) found.add(needle);
    }
    return found;
  }
}

/** git cannot read its own header for a path in which a folder's name ends with a space. */
function quoteHeaders(patch: Buffer): Buffer {
  const header = /(?<=^|\n)diff --git a\/([^\n]* \/[^\n]*) b\/\1\n/g;
  const quoted = patch.toString('latin1').replace(header, 'diff --git "a/$1" "b/$1"\n');
  return Buffer.from(quoted, 'latin1');
}

/** An entry that deletes `path`. git wants an id of the repository's length even so. */
export function removal(path: string, anyId: string): TreeEntry {
  return { path, mode: ABSENT_MODE, id: '0'.repeat(anyId.length) };
}
