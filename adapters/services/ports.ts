import { once } from 'node:events';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Release, waitForLock } from '../../cache/lock.ts';
import type { ServiceSpec } from '../../manifest/types.ts';

/**
 * Takes a service's port on this machine, after any other run that has it. What else listens there
 * may be the user's real database, which no test or agent must reach.
 */
export async function takePort(service: ServiceSpec, signal: AbortSignal): Promise<Release> {
  const { name, port } = service;
  const lock = join(tmpdir(), `bakeoff-${process.getuid?.()}-port-${port}`);
  const release = await waitForLock(lock, signal);
  if (!(await answers('127.0.0.1', port)) && !(await answers('::1', port))) return release;
  release();
  throw new Error(
    `Port ${port} is in use on this machine, and the service ${name} needs it, since this run has no network of its own. Stop what listens there, or give the service another port.`,
  );
}

async function answers(host: string, port: number): Promise<boolean> {
  const socket = connect(port, host);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(2000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
