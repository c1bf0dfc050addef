import { connect } from '../workflows/remote/connect.ts';
import { EXIT } from '../workflows/run/exit-codes.ts';
import type { RunOptions } from '../workflows/run/run.ts';
import type { SharedFlags } from './flags.ts';
import { Interrupt } from './interrupt.ts';
import { Log } from './views/log.ts';

/** Runs `work` with the plain log, and with Ctrl-C ending it cleanly. */
export async function withLog<Value>(
  flags: SharedFlags,
  work: (options: RunOptions, interrupt: Interrupt, log: Log) => Promise<Value>,
): Promise<Value> {
  const interrupt = new Interrupt();
  const log = new Log(interrupt);
  const { close, ...remote } = await connect(flags, (text) => log.say(`warning: ${text}`));
  const stopListening = interrupt.listen(() => log.isDriving);
  const options: RunOptions = {
    ...remote,
    jobs: flags.jobs,
    signal: interrupt.now,
    listener: (event) => log.show(event),
  };
  try {
    return await work(options, interrupt, log);
  } finally {
    if (interrupt.stopStarting.aborted) process.exitCode = EXIT.interrupted;
    log.close();
    stopListening();
    await close();
  }
}
