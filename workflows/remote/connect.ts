import type { JobQueue } from '../../adapters/remote/queue.ts';
import { RemoteCache, remoteSettings } from '../../cache/remote.ts';
import { InputError } from '../../manifest/input-error.ts';
import { LOCAL } from '../../pipeline/executor.ts';
import type { RunOptions } from '../run/run.ts';
import { SharedCache } from './shared-cache.ts';

export interface QueueOptions {
  queue?: string;
  providerJobs?: number;
  driveJobs?: number;
}

export async function connectQueue(url: string): Promise<{ queue: JobQueue; remote: RemoteCache }> {
  const settings = remoteSettings();
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError('--queue takes an address such as redis://127.0.0.1:6379.');
  }
  if (!settings)
    throw new InputError(
      'A queue needs the shared cache. Set TURBO_API, TURBO_TOKEN and TURBO_TEAM.',
    );
  const { JobQueue } = await import('../../adapters/remote/queue.ts').catch(() => {
    throw new InputError(
      'A queue needs the optional packages bullmq and ioredis. ' +
        'Install bakeoff without --omit=optional.',
    );
  });
  return { queue: await JobQueue.connect(url), remote: new RemoteCache(settings) };
}

/** The executor that the environment and the flags ask for. With neither, no server is needed. */
export async function connect(
  { queue: url, driveJobs = 1, providerJobs = driveJobs }: QueueOptions,
  warn: (text: string) => void,
): Promise<Pick<RunOptions, 'executor' | 'collect'> & { close(): Promise<void> }> {
  if (!url) {
    const settings = remoteSettings();
    return {
      executor: settings && new SharedCache(new RemoteCache(settings), LOCAL, warn),
      close: async () => {},
    };
  }
  const { queue, remote } = await connectQueue(url);
  const { Coordinator } = await import('./coordinator.ts');
  const coordinator = new Coordinator(queue, remote, providerJobs);
  return {
    executor: new SharedCache(remote, coordinator, warn),
    collect: (cell, signal) => coordinator.collect(cell, signal),
    close: () => queue.close(),
  };
}
