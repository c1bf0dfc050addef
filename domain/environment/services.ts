import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { serverOf } from '../../adapters/services/known.ts';
import { findPrefixesInUse, obtainProgram } from '../../adapters/services/programs.ts';
import type { Program } from '../../adapters/services/server.ts';
import {
  type ReadyToStart,
  type RunningServices,
  runServices,
} from '../../adapters/services/services.ts';
import type { ServiceSpec } from '../../manifest/types.ts';
import { type Bench, engineOf } from '../bench/bench.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import { obtainImage, STOCK_IMAGES, type WorkspaceOwner } from './image.ts';
import type { WorkContext } from './work-context.ts';

export interface ServicesContext extends Pick<WorkContext, 'notice' | 'signal'> {
  /** The commands that use the services will have this machine's network. */
  online?: boolean;
}

/**
 * Gives `work` the same workspace with the owner's services running, fresh and empty. It throws if
 * one does not start, so that no result rests on that.
 */
export async function withServices<Value>(
  { project: { bench }, settings }: WorkspaceOwner,
  workspace: Workspace,
  context: ServicesContext,
  work: (running: RunningServices) => Promise<Value>,
): Promise<Value> {
  const { services, cwd, env } = settings;
  if (!services) return work({ workspace, readLogs: () => '' });
  const list = await Promise.all(services.map((service) => obtainService(bench, service, context)));
  const { signal, online = false } = context;
  return runServices(list, workspace, { cache: bench.cache, cwd, env, online, signal }, work);
}

/** Where the cache holds the programs of these services. */
export function findServicePrograms({ cache }: Bench, services: ServiceSpec[] = []): string[] {
  return services.flatMap((service) => {
    const server = serverOf(service);
    return server ? findPrefixesInUse(server, service.version, cache) : [];
  });
}

const programsOf = memoize((_: Bench) => new Map<string, Promise<Program>>());

async function obtainService(
  bench: Bench,
  service: ServiceSpec,
  { notice, signal }: ServicesContext,
): Promise<ReadyToStart> {
  const server = serverOf(service);
  if (!server) return { service };
  const engine = engineOf(bench);
  if (engine) {
    const name = `${STOCK_IMAGES}/${server.image(service).name}:${service.version ?? server.usualVersion}`;
    const image = await obtainImage(bench, engine, { name }, { notice, signal });
    return { service, server, engine, image: image ?? name };
  }
  const [programs, key] = [programsOf(bench), `${service.name} ${service.version}`];
  const obtain = (): Promise<Program> =>
    obtainProgram(server, service.version, { cache: bench.cache, notice, signal });
  try {
    return { service, server, program: await getOrAdd(programs, key, obtain) };
  } catch (error) {
    // A worker lives long, and the next task may find the program installed.
    programs.delete(key);
    throw error;
  }
}
