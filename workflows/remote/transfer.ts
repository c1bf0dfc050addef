import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { moveFolder, removeFolder, withScratch } from '../../adapters/system/folders.ts';
import { mustCall } from '../../adapters/system/process.ts';
import type { RemoteCache } from '../../cache/remote.ts';

/** Stores a folder's content, and returns what fetches it. */
export function sendFolder(remote: RemoteCache, folder: string): Promise<string[]> {
  return withScratch(async (scratch) => {
    await mustCall('tar', ['-czf', join(scratch, 'archive'), '-C', folder, '.'], {
      env: { PATH: process.env.PATH },
    });
    return remote.putFile(join(scratch, 'archive'));
  });
}

/**
 * Replaces `folder` with a stored one, once every part is checked. False if a part is gone. It is
 * unpacked into a new, empty folder, where tar writes nothing through "..", an absolute name or a
 * link of the archive's own.
 */
export function receiveFolder(
  remote: RemoteCache,
  parts: string[],
  folder: string,
): Promise<boolean> {
  return withScratch(async (scratch) => {
    const [archive, draft] = [join(scratch, 'archive'), join(scratch, 'draft')];
    if (!(await remote.getFile(parts, archive))) return false;
    mkdirSync(draft);
    await mustCall('tar', ['-xzf', archive, '--no-same-owner', '-C', draft], {
      env: { PATH: process.env.PATH },
    });
    await removeFolder(folder);
    await moveFolder(draft, folder);
    return true;
  }, dirname(folder));
}
