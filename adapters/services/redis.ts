import type { ServiceSpec } from '../../manifest/types.ts';
import { shellWords } from '../text/shell.ts';
import type { Server } from './server.ts';

export const redis: Server = {
  title: 'Redis',
  images: ['redis', 'redis-stack', 'redis-stack-server', 'valkey'],
  programs: ['redis-server', 'valkey-server'],
  places: [],
  clients: ['redis-cli', 'valkey-cli'],
  packages: ['redis-server'],
  usualVersion: '7',
  socketFolders: [],

  // Debian's program is a link to one that acts by the name that it is called by.
  start: ({ service, program }) =>
    `ln -s ${shellWords([program.path])} redis-server\nexec ./redis-server ${shellWords(argumentsOf(service))}`,

  ready: () => /ready to accept connections/i,
  image: (service) => ({ name: 'redis', args: argumentsOf(service), env: {}, setsUp: false }),
};

function argumentsOf({ port, env }: ServiceSpec): string[] {
  const password = env.REDIS_PASSWORD ? ['--requirepass', env.REDIS_PASSWORD] : [];
  return ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', ...password];
}
