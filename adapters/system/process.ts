import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ExecaMethod } from 'execa';
import { Excerpt } from '../text/excerpt.ts';
import type { Clock } from './clock.ts';
import { PAUSE_SCRIPT } from './pause-script.ts';

export type Environment = Record<string, string | undefined>;

export interface Call {
  cwd?: string;
  /** The whole environment. Ours, if not given. */
  env?: Environment;
  input?: string | Uint8Array;
  signal?: AbortSignal;
}

export interface Reply {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs a trusted tool to its end. It has its own process group, so that only we decide what Ctrl-C
 * ends.
 */
export async function call(program: string, args: string[], options: Call = {}): Promise<Reply> {
  const { execa } = await import('execa');
  const result = await execa(program, args, {
    cwd: options.cwd,
    env: options.env ?? process.env,
    extendEnv: false,
    input: options.input ?? '',
    cancelSignal: options.signal,
    detached: true,
    encoding: 'buffer',
    maxBuffer: 2 ** 30,
    stripFinalNewline: false,
    reject: false,
  });
  const stderr = Buffer.from(result.stderr ?? '').toString() || (result.shortMessage ?? '');
  return { ok: !result.failed, stdout: Buffer.from(result.stdout ?? ''), stderr: stderr.trim() };
}

/** Like `call`, for a short question whose asker cannot wait for a promise. */
export function callSync(program: string, args: string[], timeoutMs: number): Reply {
  const result = spawnSync(program, args, { timeout: timeoutMs, killSignal: 'SIGKILL' });
  const stderr = result.stderr?.toString().trim() || (result.error?.message ?? '');
  return { ok: result.status === 0, stdout: Buffer.from(result.stdout ?? ''), stderr };
}

/** Like `call`, for a tool that is not expected to fail. */
export async function mustCall(
  program: string,
  args: string[],
  options: Call = {},
): Promise<Buffer> {
  const reply = await call(program, args, options);
  if (!reply.ok) throw new Error(`${program} failed: ${reply.stderr}`);
  return reply.stdout;
}

export interface Supervision {
  cwd?: string;
  env: Environment;
  input?: string | Readable;
  timeoutMs: number;
  /** Keeps the time in place of `timeoutMs`. The command then pauses whenever we are suspended. */
  clock?: Clock;
  signal?: AbortSignal;
  /** A value in `env` by which processes that left the group can be found. */
  marker?: string;
  /** The container that the command runs. Its processes are the engine's, which must pause them. */
  container?: { engine: string; name: string };
  onOutput?(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
}

export interface Exit {
  /** Null if it was killed. */
  code: number | null;
  timedOut: boolean;
  /** It was still printing in the last fifth of its time, so it was slow and did not hang. */
  wasBusy?: boolean;
  /** The head and tail of stdout and stderr, interleaved. */
  output: string;
  seconds: number;
}

const KEPT_BYTES = 64 * 1024;

/**
 * The command begins when we write a line to descriptor 3. That descriptor closes when we die,
 * however we die. The watcher then takes the whole group with it.
 */
const WATCHED = `
read _ <&3 || exit
(read _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 &
exec "$@" 3<&-`;

/** Runs code that we do not trust to end. When this returns, all that it started has ended too. */
export async function supervise(command: string[], options: Supervision): Promise<Exit> {
  const { execa } = await import('execa');
  options.signal?.throwIfAborted();
  const began = performance.now();
  const child = execa('/bin/sh', ['-c', WATCHED, 'sh', ...command], {
    cwd: options.cwd,
    env: options.env,
    extendEnv: false,
    input: options.input ?? '',
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new Error((await child).shortMessage);

  const excerpt = new Excerpt(KEPT_BYTES);
  let printedAt = began;
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].on('data', (chunk: Buffer) => {
      excerpt.add(chunk);
      printedAt = performance.now();
      options.onOutput?.(chunk, stream);
    });
  }

  const stopPausing = options.clock && pauseWithUs(execa, pid, options);
  options.clock?.start();
  begin(child);
  const deadline = options.clock?.deadline ?? AbortSignal.timeout(options.timeoutMs);
  const endGroup = (): void => kill(-pid);
  for (const signal of [deadline, options.signal]) signal?.addEventListener('abort', endGroup);
  if (deadline.aborted) endGroup();
  const [code] = (await once(child, 'exit')) as [number | null];
  for (const signal of [deadline, options.signal]) signal?.removeEventListener('abort', endGroup);
  const timedOut = deadline.aborted && code === null;

  endGroup();
  if (options.marker) await endMarked(options.marker);
  stopPausing?.();
  // A process that escaped both could hold the pipes open for ever.
  await Promise.race([child, sleep(2000, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  return {
    code,
    timedOut,
    ...(timedOut && { wasBusy: printedAt - began > 0.8 * options.timeoutMs }),
    output: excerpt.toString(),
    seconds: (performance.now() - began) / 1000,
  };
}

function begin({ stdio }: { stdio: readonly unknown[] }): void {
  (stdio[3] as Writable).write('\n');
}

/** While we are suspended we cannot hold a command to its limits, so it must not run. */
function pauseWithUs(execa: ExecaMethod, pid: number, { container }: Supervision): () => void {
  const targets = [`${process.pid}`, `${pid}`, container?.engine ?? '', container?.name ?? ''];
  const watcher = execa('/bin/sh', ['-c', PAUSE_SCRIPT, 'sh', ...targets], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: 'ignore',
    detached: true,
    reject: false,
  });
  return () => watcher.kill('SIGKILL');
}

/** Ends the processes of ours whose environment holds `marker`. Only Linux can list them. */
export async function endMarked(marker: string): Promise<void> {
  if (process.platform !== 'linux') return;
  for (let round = 0; round < 100; round += 1) {
    const marked = readdirSync('/proc').filter(
      (name) => /^\d+$/.test(name) && environmentOf(name).includes(marker),
    );
    if (marked.length === 0) return;
    for (const pid of marked) kill(Number(pid));
    await sleep(10);
  }
}

function environmentOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8');
  } catch {
    return '';
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
