import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ROOT, until } from './cli.ts';
import { scratch } from './repo.ts';

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export function answering(port) {
  return until(async () => {
    const socket = connect(port, '127.0.0.1');
    const answers = await once(socket, 'connect').catch(() => false);
    socket.destroy();
    return answers;
  });
}

async function listening(t, port, child) {
  t.after(() => child.kill('SIGKILL'));
  await answering(port);
  return child;
}

/** With no persistence, so that killing it loses all that it held. */
export function redis(t, port) {
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  return listening(t, port, spawn('redis-server', args, { stdio: 'ignore', cwd: scratch() }));
}

export async function cacheServer(t) {
  const [port, folder] = [await freePort(), scratch('cache-')];
  const storage = {
    STORAGE_PROVIDER: 'local',
    STORAGE_PATH: folder,
    STORAGE_PATH_USE_TMP_FOLDER: 'false',
  };
  const env = {
    PATH: process.env.PATH,
    NODE_ENV: 'production',
    HOST: '127.0.0.1',
    PORT: port,
    TURBO_TOKEN: 'token',
    ...storage,
  };
  await listening(
    t,
    port,
    spawn(`${ROOT}node_modules/.bin/turborepo-remote-cache`, { env, stdio: 'ignore', cwd: folder }),
  );
  return {
    folder,
    env: { TURBO_API: `http://127.0.0.1:${port}`, TURBO_TOKEN: 'token', TURBO_TEAM: 'team' },
  };
}
