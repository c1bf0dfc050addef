import { canonical } from '../../cache/digest.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import type { Executor, Job } from '../../pipeline/executor.ts';
import type { RunContext } from '../../pipeline/rule.ts';
import { receiveFolder, sendFolder } from './transfer.ts';

interface SharedResult {
  output: unknown;
  folders: Record<string, string[]>;
}

/**
 * Looks for results in the shared cache, and leaves new ones there. After one fault it warns, and
 * works alone.
 */
export class SharedCache implements Executor {
  private isUsable = true;

  constructor(
    private readonly remote: RemoteCache,
    private readonly inner: Executor,
    private readonly warn: (text: string) => void,
  ) {}

  restore(job: Job): Promise<unknown> {
    return this.tryShared(job, async () => {
      const shared = await this.remote.getJson<SharedResult>(canonical(job.key));
      if (!shared) return undefined;
      // The rule says where each folder goes. The entry never does.
      for (const [name, path] of outputsOf(job, shared.output)) {
        if (!(await receiveFolder(this.remote, shared.folders[name] ?? [], path))) return undefined;
      }
      return shared.output;
    });
  }

  async run(job: Job, context: RunContext): Promise<unknown> {
    const output = await this.inner.run(job, context);
    if (job.task.rule.passes?.(output) === false) return output;
    await this.tryShared(job, async () => {
      const shared: SharedResult = { output, folders: {} };
      for (const [name, path] of outputsOf(job, output))
        shared.folders[name] = await sendFolder(this.remote, path);
      await this.remote.putJson(canonical(job.key), shared);
    });
    return output;
  }

  private async tryShared(job: Job, work: () => Promise<unknown>): Promise<unknown> {
    if (!this.isUsable || !job.task.rule.shared) return undefined;
    return work().catch((error: Error) => {
      if (this.isUsable)
        this.warn(`The shared cache is not used: ${error.message}. The work is done here.`);
      this.isUsable = false;
    });
  }
}

function outputsOf({ task }: Job, output: unknown): [name: string, path: string][] {
  return Object.entries(task.rule.outputs?.(task.subject, output) ?? {});
}
