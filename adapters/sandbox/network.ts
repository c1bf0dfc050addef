import { Background, type Control } from '../system/background.ts';
import type { Exit } from '../system/process.ts';
import { lastLines } from '../text/excerpt.ts';
import type { Network } from './sandbox.ts';

/** Says its process id, and lasts until its input closes. */
const HOLDER = ['/bin/sh', '-c', 'echo "holding $$"; read _'];
const HOLDING = /^holding (\d+)\n/m;
const PATIENCE_MS = 120_000;

/**
 * A network lasts while a process is in it. `run` starts such a process in a new one. Its id is
 * that of the process.
 */
export async function holdNetwork(
  run: (argv: string[], control: Control) => Promise<Exit>,
): Promise<Network> {
  const holder = new Background((control) => run(HOLDER, control), PATIENCE_MS);
  await holder.waitUntil(() => HOLDING.test(holder.output), AbortSignal.timeout(PATIENCE_MS));
  const id = holder.output.match(HOLDING)?.[1];
  if (id) return { id, close: () => holder.stop() };
  await holder.stop();
  throw new Error(`The sandbox could not make a network. ${lastLines(holder.output, 3)}`);
}
