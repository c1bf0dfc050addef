import type { Command } from 'commander';
import { connectQueue } from '../../workflows/remote/connect.ts';
import { benchFrom, type SharedFlags, workCommand } from '../flags.ts';
import { withLog } from '../with-log.ts';

export function workerCommand(): Command {
  return workCommand(
    'worker',
    'arm, drive and score for a coordinator, keeping its files in this folder',
  )
    .requiredOption('--queue <url>', 'the Redis that "run --queue" uses')
    .action(async (flags: SharedFlags & { queue: string }) => {
      const { queue, remote } = await connectQueue(flags.queue);
      const { Worker } = await import('../../workflows/remote/worker.ts');
      const bench = benchFrom(flags);
      await withLog({ jobs: flags.jobs }, (options, _, log) => {
        log.say('Waiting for work.');
        return new Worker(bench, queue, remote, options).serve();
      });
      await queue.close();
    });
}
