import type { ServiceSpec } from '../../manifest/types.ts';
import { shellWords } from '../text/shell.ts';
import type { Server } from './server.ts';

export const mongodb: Server = {
  title: 'MongoDB',
  images: ['mongo', 'mongodb', 'mongodb-community-server'],
  programs: ['mongod'],
  places: [],
  clients: ['mongosh', 'mongo', 'mongodump', 'mongorestore', 'mongoimport'],
  packages: ['mongodb'],
  usualVersion: '7.0',
  socketFolders: [],

  start({ service, program }) {
    const auth = rootOf(service) ? ['--auth'] : [];
    const server = [program.path, '--dbpath=data', '--nounixsocket', ...argumentsOf(service)];
    return `mkdir data\nexec ${shellWords([...server, ...auth])}`;
  },

  ready: () => /waiting for connections/i,

  afterStart(service) {
    const root = rootOf(service);
    return root && ['add-mongodb-user.mjs', `${service.port}`, ...root];
  },

  image: (service) => ({
    name: 'mongo',
    args: argumentsOf(service),
    env: service.env,
    setsUp: rootOf(service) !== undefined,
  }),
};

function argumentsOf({ port }: ServiceSpec): string[] {
  return [
    ...[`--port=${port}`, '--bind_ip=127.0.0.1', '--quiet', '--wiredTigerCacheSizeGB=0.25'],
    '--setParameter=diagnosticDataCollectionEnabled=false',
  ];
}

function rootOf({ env }: ServiceSpec): [user: string, password: string] | undefined {
  const { MONGO_INITDB_ROOT_USERNAME: user, MONGO_INITDB_ROOT_PASSWORD: password } = env;
  return user && password ? [user, password] : undefined;
}
