import { readlinkSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { readText, unlessAbsent } from '../../cache/files.ts';
import type { Memo } from '../../cache/memo.ts';
import { stampOf } from '../../cache/path-digest.ts';
import { readMachine } from '../system/machine.ts';
import { findProgram } from '../toolchains/toolchains.ts';
import { bubblewrap, tryBubblewrap } from './bubblewrap/bubblewrap.ts';
import { ENGINES, probeEngine } from './container/engine.ts';
import type { SandboxSupport } from './sandbox.ts';

let choice: { engine?: SandboxSupport } | undefined;

/**
 * The engine that "auto" takes in place of bubblewrap: one that runs, or else one that is stopped.
 * A process chooses once, since its keys and plans rest on the choice.
 */
export function chooseEngine(memo: Memo): SandboxSupport | undefined {
  choice ??= { engine: hasEngine() && !canStartBubblewrap(memo) ? probeEngines() : undefined };
  return choice.engine;
}

/** What "auto" comes to on this machine. */
export async function probeAuto(memo: Memo, scratch: string): Promise<SandboxSupport> {
  const engine = chooseEngine(memo);
  if (engine && !engine.unavailableReason) return engine;
  // Elsewhere there is no bubblewrap to mend.
  if (engine && process.platform !== 'linux') return engine;
  const support = await bubblewrap.probe(scratch);
  const question = findBubblewrapQuestion();
  const hasStartedBefore = question !== undefined && memo.get<boolean>(question) === true;
  const starts = !support.unavailableReason;
  if (question && starts !== hasStartedBefore) memo.set(question, starts);
  if (starts) return support;
  if (engine) {
    const unavailableReason = `${support.unavailableReason}. Or use containers: ${engine.unavailableReason}`;
    return { ...engine, unavailableReason };
  }
  if (!hasStartedBefore || !hasEngine()) return support;
  throw new Error(`${support.unavailableReason}. Or run this again, to try containers.`);
}

function hasEngine(): boolean {
  return process.platform !== 'win32' && ENGINES.some((name) => findProgram(name));
}

/** `probeAuto` remembers a success, so that a command with nothing to do starts no process. */
function canStartBubblewrap(memo: Memo): boolean {
  const question = findBubblewrapQuestion();
  if (!question) return false;
  return memo.get<boolean>(question) || tryBubblewrap().ok;
}

/** Changes with the program, at a restart, and inside a container. Undefined with no bubblewrap. */
function findBubblewrapQuestion(): string | undefined {
  const program = findProgram('bwrap');
  if (!program) return undefined;
  const boot = readText('/proc/sys/kernel/random/boot_id');
  const mounts = unlessAbsent(() => readlinkSync('/proc/self/ns/mnt'));
  return `bubblewrap starts ${stampOf(statSync(program))} ${boot} ${mounts}`;
}

function probeEngines(): SandboxSupport | undefined {
  let stopped: SandboxSupport | undefined;
  for (const name of ENGINES) {
    const support = probeEngine(name);
    if (support.stoppedEngine) stopped = support;
    else if (!support.unavailableReason && seesOurFiles(support)) return support;
  }
  return stopped;
}

/** An engine outside the container that we are in would mount its own machine's folders. */
function seesOurFiles({ engineHost }: SandboxSupport): boolean {
  return !readMachine().isContainer || engineHost === hostname();
}
