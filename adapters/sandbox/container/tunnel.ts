import { createServer, type ServerHttp2Stream } from 'node:http2';
import { connect } from 'node:net';
import { Duplex, pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { GATEWAY_SOCKET, SANDBOXED_GUEST } from '../layout.ts';
import { type Container, LAYER_NODE } from './arguments.ts';

const RETRY_MS = 200;

/**
 * Connects a container that has no network to a Unix socket of ours, until `signal` ends it. A
 * socket cannot cross into a virtual machine through a shared folder, so the connections go over
 * the stdin and stdout of "exec". That fails until the container runs, and an agent may kill it.
 */
export async function keepTunnel(
  container: Container,
  socket: string,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await runTunnel(container, socket, signal);
    await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
  }
}

async function runTunnel(
  { engine, name }: Container,
  socket: string,
  signal: AbortSignal,
): Promise<void> {
  const guest = [LAYER_NODE, `${SANDBOXED_GUEST}/tunnel.mjs`, GATEWAY_SOCKET];
  const child = execa(engine, ['exec', '--interactive', name, ...guest], {
    stderr: 'ignore',
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    detached: true,
    buffer: false,
    reject: false,
  });
  const connection = Duplex.from({ readable: child.stdout, writable: child.stdin });
  const server = createServer().on('stream', (stream) => forward(stream, socket));
  server.emit(
    'connection',
    connection.on('error', () => {}),
  );
  await child;
  connection.destroy();
}

function forward(stream: ServerHttp2Stream, socket: string): void {
  stream.respond();
  pipeline(stream, connect({ path: socket, allowHalfOpen: true }), stream, () => {});
}
