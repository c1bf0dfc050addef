import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeFolder, withScratch } from '../system/folders.ts';
import { git, gitAsUser, line } from './git.ts';
import { Repository } from './repository.ts';

/** Where the source's checked-out commit is kept, since it may be on no branch. */
export const SOURCE_HEAD = 'refs/bakeoff/head';

/** Keeps git from converting anything between the mirror and a folder. */
const VERBATIM_ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';

export function isUrl(source: string): boolean {
  return /^[\w+]+:\/\//.test(source) || /^[\w.-]+@[\w.-]+:/.test(source);
}

/** A private copy of a repository's history. The source is only ever read. */
export class Mirror extends Repository {
  get exists(): boolean {
    return existsSync(this.identityFile) && existsSync(join(this.folder, 'objects'));
  }

  /**
   * Differs for each mirror ever made, so that what was stored in a deleted one is known to be
   * gone.
   */
  get identityFile(): string {
    return join(this.folder, 'bakeoff-identity');
  }

  get isShallow(): boolean {
    return existsSync(join(this.folder, 'shallow'));
  }

  /**
   * Makes the mirror, or brings it up to date. Returns git's complaint if the source cannot be
   * read.
   */
  async update(source: string, signal?: AbortSignal): Promise<string | undefined> {
    const complaint = this.exists ? undefined : await this.create(source, signal);
    if (complaint) return complaint;
    const deepen = this.isShallow ? ['--unshallow'] : [];
    return this.fetch(
      source,
      ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', `+HEAD:${SOURCE_HEAD}`],
      {
        flags: deepen,
        signal,
      },
    );
  }

  /** Asks for one commit that no branch or tag leads to. */
  async fetchCommit(source: string, name: string, signal?: AbortSignal): Promise<boolean> {
    const id = isUrl(source)
      ? name
      : await askCheckout(source, ['rev-parse', '--verify', `${name}^{commit}`]);
    return (
      id !== undefined &&
      (await this.fetch(source, [`+${id}:refs/bakeoff/${id}`], { signal })) === undefined
    );
  }

  /** For a worker, which is sent trees and no history. */
  async createEmpty(): Promise<void> {
    await git(['init', '--quiet', '--bare', '--template=', this.folder]);
    this.initialize();
  }

  private initialize(): void {
    mkdirSync(join(this.folder, 'info'), { recursive: true });
    writeFileSync(join(this.folder, 'info', 'attributes'), VERBATIM_ATTRIBUTES);
    writeFileSync(this.identityFile, randomUUID());
  }

  private async fetch(
    source: string,
    refspecs: string[],
    { flags = [], signal }: { flags?: string[]; signal?: AbortSignal },
  ): Promise<string | undefined> {
    const options = [
      '--quiet',
      '--no-tags',
      '--update-shallow',
      '--no-recurse-submodules',
      ...flags,
    ];
    const reply = await gitAsUser(
      [`--git-dir=${this.folder}`, 'fetch', ...options, '--', source, ...refspecs],
      {
        signal,
      },
    );
    return reply.ok ? undefined : reply.stderr;
  }

  private create(source: string, signal?: AbortSignal): Promise<string | undefined> {
    return withScratch(async (scratch) => {
      const draft = join(scratch, 'mirror');
      const flags = ['--bare', '--quiet', '--template=', '--no-hardlinks', '--dissociate'];
      const reply = await gitAsUser(['clone', ...flags, '--', source, draft], { signal });
      if (!reply.ok) return reply.stderr;
      new Mirror(draft).initialize();
      await removeFolder(this.folder);
      renameSync(draft, this.folder);
      return undefined;
    }, dirname(this.folder));
  }
}

/** The URL of a checkout's `origin`, or else of its first remote, without any password. */
export async function findRemoteUrl(folder: string): Promise<string | undefined> {
  const names = (await askCheckout(folder, ['remote']))?.split('\n') ?? [];
  const name = names.includes('origin') ? 'origin' : names[0];
  const url = name && (await askCheckout(folder, ['config', '--get', `remote.${name}.url`]));
  if (!url || !isUrl(url)) return undefined;
  // Over HTTP, a token may stand in the user's place.
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1').replace(/^(\w+:\/\/[^/:]*):[^/]*@/, '$1@');
}

/** Asks git a question about the user's checkout. Undefined if it has no answer. */
export async function askCheckout(folder: string, args: string[]): Promise<string | undefined> {
  const reply = await gitAsUser(['-C', folder, ...args]);
  return reply.ok ? line(reply.stdout) : undefined;
}
