import { once } from 'node:events';
import { join } from 'node:path';
import { RequestError, Server } from 'proxy-chain';
import { getProxyForUrl } from 'proxy-from-env';
import { makeScratch, removeFolder } from '../system/folders.ts';
import { shellWords } from '../text/shell.ts';
import { GATEWAY_SOCKET } from './layout.ts';
import type { Command, Workspace } from './workspace.ts';

const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|::1)$/;
const MOST_REFUSALS = 50;

// proxy-chain knows this error by its class's name, which the bundler changes. To any other error
// it answers 500, which an agent retries as the provider's fault.
Object.defineProperty(RequestError, 'name', { value: 'RequestError' });

interface Allowance {
  host: string;
  /** Any, if undefined. */
  port?: number;
}

/**
 * The only way out of a sandbox that has no network: a proxy on a Unix socket, which lets a few
 * hosts through.
 */
export class Gateway {
  readonly refused = new Set<string>();
  private readonly folder = makeScratch();
  private readonly socket = join(this.folder, 'proxy');
  private readonly allowed: Allowance[];
  private readonly proxy = new Server({
    prepareRequestFunction: ({ hostname, port, isHttp }) => this.route(hostname, port, isHttp),
  });

  /** Each of `hosts` is a URL, "host", "*.host" or "host:port". */
  private constructor(hosts: string[]) {
    this.allowed = hosts.map(allowanceOf);
  }

  static async open(hosts: string[]): Promise<Gateway> {
    const gateway = new Gateway(hosts);
    // proxy-chain takes a connection with no address for one that has closed, and a Unix socket has
    // none.
    gateway.proxy.server.prependListener('connection', (socket) =>
      Object.defineProperty(socket, 'remoteAddress', { value: 'sandbox' }),
    );
    await once(gateway.proxy.server.listen(gateway.socket), 'listening');
    return gateway;
  }

  /**
   * The same command behind a relay that leads to the socket. A local server keeps its own port
   * inside.
   */
  wrap(command: Command, workspace: Workspace): Command {
    const local = this.allowed.filter(({ host, port }) => port && LOOPBACK.test(host));
    const settings = JSON.stringify({ socket: GATEWAY_SOCKET, local });
    const relay = [workspace.node, `${workspace.guest}/relay.mjs`, settings, command.script];
    return {
      ...command,
      script: `exec ${shellWords(relay)}`,
      gateway: this.socket,
    };
  }

  async close(): Promise<void> {
    await this.proxy.close(true);
    await removeFolder(this.folder);
  }

  private route(name: string, port: number, isHttp: boolean): { upstreamProxyUrl?: string } {
    const host = name.toLowerCase().replace(/^\[|\]$/g, '');
    if (!this.allowed.some((allowance) => covers(allowance, host, Number(port)))) {
      if (this.refused.size < MOST_REFUSALS) this.refused.add(`${host}:${port}`.slice(0, 200));
      throw new RequestError(`bakeoff: ${host} is not among this candidate's allow_hosts.`, 403);
    }
    if (LOOPBACK.test(host)) return {};
    return {
      upstreamProxyUrl:
        getProxyForUrl(`${isHttp ? 'http' : 'https'}://${name}:${port}`) || undefined,
    };
  }
}

function allowanceOf(written: string): Allowance {
  if (written.includes('://')) {
    const { hostname, port, protocol } = new URL(written);
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port) || (protocol === 'http:' ? 80 : 443),
    };
  }
  const [, host = '', port] = written.toLowerCase().match(/^\[?(.*?)\]?(?::(\d+))?$/) ?? [];
  return { host, port: port ? Number(port) : undefined };
}

function covers(allowance: Allowance, host: string, port: number): boolean {
  const isHost = allowance.host.startsWith('*.')
    ? host.endsWith(allowance.host.slice(1))
    : host === allowance.host;
  return isHost && (allowance.port ?? port) === port;
}
