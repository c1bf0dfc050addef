import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withScratch } from '../../system/folders.ts';
import { howToInstall, readMachine } from '../../system/machine.ts';
import { call, callSync, endMarked, type Reply, supervise } from '../../system/process.ts';
import { findProgram } from '../../toolchains/toolchains.ts';
import { GATEWAY_SOCKET, markerOf, SANDBOXED, SANDBOXED_GUEST, writeAccounts } from '../layout.ts';
import { holdNetwork } from '../network.ts';
import { describeBubblewrapRefusal, describeNoBubblewrap } from '../remedies.ts';
import { type Network, type Sandbox, type SandboxSupport, unavailable } from '../sandbox.ts';
import { hostPath, isSystemPath, ownNode, toolchainPath } from '../system-folders.ts';
import { CONFINEMENT, sandboxArguments } from './arguments.ts';

const CONFINED = [...CONFINEMENT, '--unshare-net', '--ro-bind', '/', '/', '--proc', '/proc'];
const START_TIMEOUT_MS = 60_000;

export const bubblewrap: Sandbox = {
  name: 'bubblewrap',
  confines: true,
  probe,
  placesFor: () => ({ ...SANDBOXED, guest: SANDBOXED_GUEST, node: ownNode() }),
  systemPath: async () => [
    ...(await toolchainPath()),
    ...hostPath().filter(isSystemPath),
    '/usr/bin',
    '/bin',
  ],
  prepare: (spec) => writeAccounts(spec, 1000, 1000),
  endLeftovers: (spec) => endMarked(markerOf(spec)),
  openNetwork,

  async run(spec, { argv, mounts, online, gateway, network, ...supervision }) {
    const forRelay = gateway ? [{ from: gateway, to: GATEWAY_SOCKET }, { from: ownNode() }] : [];
    // The environment is inherited, not passed as arguments, which anybody can list.
    const keepsNetwork = online || network !== undefined;
    const bwrapArguments = await sandboxArguments(spec, [...mounts, ...forRelay], keepsNetwork);
    const entry = network ? enterNetwork(network) : [];
    const command = [...entry, findProgram('bwrap') ?? 'bwrap', ...bwrapArguments, ...argv];
    const exit = await supervise(command, { ...supervision, cwd: '/' });
    if (exit.code === 1 && /^(bwrap|nsenter): .*\n$/.test(exit.output)) {
      throw new Error(`The sandbox failed. ${exit.output.trim()}`);
    }
    return exit;
  },
};

async function openNetwork(): Promise<Network> {
  if (!findProgram('nsenter')) {
    throw new Error(`Services need the program nsenter. ${howToInstall('util-linux')}.`);
  }
  const bwrap = [findProgram('bwrap') ?? 'bwrap', '--unshare-user', '--unshare-net'];
  return holdNetwork((argv, control) =>
    supervise([...bwrap, '--ro-bind', '/', '/', ...argv], { ...control, cwd: '/', env: {} }),
  );
}

/** bubblewrap cannot join a network, so it is started inside. */
function enterNetwork(pid: string): string[] {
  const namespaces = ['--target', pid, '--user', '--net', '--preserve-credentials'];
  return [findProgram('nsenter') ?? 'nsenter', ...namespaces];
}

/** Kernels, containers and file systems each refuse in their own way, so only trying tells. */
async function probe(scratch: string): Promise<SandboxSupport> {
  if (!findProgram('bwrap')) return unavailable(describeNoBubblewrap(readMachine()));
  if (await withScratch(canOverlay, scratch)) return { isolation: 'bubblewrap', overlay: true };
  const { ok, stderr } = tryBubblewrap();
  if (ok) return { isolation: 'bubblewrap', overlay: false };
  return unavailable(describeBubblewrapRefusal(stderr, readMachine()));
}

export function tryBubblewrap(): Reply {
  return callSync('bwrap', [...CONFINED, 'true'], START_TIMEOUT_MS);
}

async function canOverlay(folder: string): Promise<boolean> {
  const [lower, upper, work] = [join(folder, 'lower'), join(folder, 'upper'), join(folder, 'work')];
  for (const path of [lower, upper, work]) mkdirSync(path);
  const overlay = ['--overlay-src', lower, '--overlay', upper, work, lower];
  return (await call('bwrap', [...CONFINED, ...overlay, 'true'])).ok;
}
