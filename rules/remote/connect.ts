import type { Switchboard } from '../../adapters/queue.ts';
import { RemoteCache, remoteSettings } from '../../cache/remote.ts';
import { InputError } from '../../manifest/input-error.ts';
import { LOCAL } from '../../pipeline/executor.ts';
import type { RunOptions } from '../run.ts';
import { SharedCache } from './shared-cache.ts';

export interface Reach {
  queue?: string;
  providerJobs?: number;
  driveJobs?: number;
}

export async function connectQueue(
  url: string,
): Promise<{ board: Switchboard; remote: RemoteCache }> {
  const settings = remoteSettings();
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError('--queue takes an address such as redis://127.0.0.1:6379.');
  }
  if (!settings)
    throw new InputError(
      'A queue needs the shared cache. Set TURBO_API, TURBO_TOKEN and TURBO_TEAM.',
    );
  const { Switchboard } = await import('../../adapters/queue.ts').catch(() => {
    throw new InputError(
      'A queue needs the optional packages bullmq and ioredis. Install bakeoff without --omit=optional.',
    );
  });
  return { board: await Switchboard.connect(url), remote: new RemoteCache(settings) };
}

/** The executor that the environment and the flags ask for. With neither, no server is needed. */
export async function connect(
  { queue, driveJobs = 1, providerJobs = driveJobs }: Reach,
  warn: (text: string) => void,
): Promise<Pick<RunOptions, 'executor' | 'collect'> & { close(): Promise<void> }> {
  if (!queue) {
    const settings = remoteSettings();
    return {
      executor: settings && new SharedCache(new RemoteCache(settings), LOCAL, warn),
      close: async () => {},
    };
  }
  const { board, remote } = await connectQueue(queue);
  const { Coordinator } = await import('./coordinator.ts');
  const coordinator = new Coordinator(board, remote, providerJobs);
  return {
    executor: new SharedCache(remote, coordinator, warn),
    collect: (cell, signal) => coordinator.collect(cell, signal),
    close: () => board.close(),
  };
}
