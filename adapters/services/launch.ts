import { randomUUID } from 'node:crypto';
import type { ServiceSpec } from '../../manifest/types.ts';
import { runImage } from '../sandbox/container/container.ts';
import type { Engine } from '../sandbox/sandbox.ts';
import type { Command, Connection, Workspace } from '../sandbox/workspace.ts';
import { Background } from '../system/background.ts';
import { shellWords } from '../text/shell.ts';
import type { ImageStart, Server } from './server.ts';

/** Where the services of one run are started. */
export interface Site {
  /** Its commands are in the services' network. */
  workspace: Workspace;
  /** Lasts as long as the services do. */
  folder: string;
  network?: string;
  /** They are in this machine's network. */
  online: boolean;
  cache: string;
  signal: AbortSignal;
}

/** A service that has been started, and may not be ready yet. */
export interface Launched {
  service: ServiceSpec;
  process: Background;
  connection: Connection;
  /** False if it ends first, or `signal` does. */
  becomesReady(signal: AbortSignal): Promise<boolean>;
}

/** What the usual images print between their own first server and the real one. */
const SET_UP = /init process (?:complete|done)/;

const WAIT_FOR_PORT = `until (: <"/dev/tcp/127.0.0.1/$0" || : <"/dev/tcp/::1/$0") 2>/dev/null
do sleep 0.05; done; echo answers`;

/** The project's own command, which runs in the workspace as its tests do. */
export function launchCommand(
  service: ServiceSpec,
  { workspace }: Site,
  { cwd, env }: Pick<Command, 'cwd' | 'env'>,
): Launched {
  const run = (script: string): Background => {
    // With no sandbox, the end of a command also ends all that bears the workspace's marker.
    const marker = randomUUID();
    const all = { ...env, ...service.env, BAKEOFF_WORKSPACE: marker };
    return new Background((control) =>
      workspace.run({ ...control, script, cwd, env: all, marker }),
    );
  };
  const process = run(service.command ?? '');
  const becomesReady = async (signal: AbortSignal): Promise<boolean> => {
    const probe = run(shellWords(['bash', '-c', WAIT_FOR_PORT, `${service.port}`]));
    const isReady = await process.waitUntil(() => probe.hasEnded, signal);
    await probe.stop();
    return isReady && probe.output.includes('answers');
  };
  return { service, process, connection: {}, becomesReady };
}

/** `image` is the id of the service's usual image. */
export function launchImage(
  service: ServiceSpec,
  server: Server,
  { engine, image }: { engine: Engine; image: string },
  { workspace, network, online }: Site,
): Launched {
  const start: ImageStart = server.image(service);
  const process = new Background((control) =>
    runImage(engine, workspace.spec, { ...control, ...start, image, network, online }),
  );
  const realLog = (): string =>
    (start.setsUp ? process.output.split(SET_UP)[1] : process.output) ?? '';
  return {
    service,
    process,
    connection: { env: start.clientEnv },
    becomesReady: (signal) =>
      process.waitUntil(() => server.ready(service).test(realLog()), signal),
  };
}
