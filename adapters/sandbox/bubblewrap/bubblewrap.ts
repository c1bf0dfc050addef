import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withScratch } from '../../system/folders.ts';
import { call, endMarked, supervise } from '../../system/process.ts';
import { findProgram } from '../../toolchains/toolchains.ts';
import { GATEWAY_SOCKET, markerOf, SANDBOXED, SANDBOXED_GUEST, writeAccounts } from '../layout.ts';
import { holdNetwork } from '../network.ts';
import type { Network, Sandbox, SandboxSupport } from '../sandbox.ts';
import { hostPath, isSystemPath, ownNode, toolchainPath } from '../system-folders.ts';
import { CONFINEMENT, sandboxArguments } from './arguments.ts';

/** AppArmor lets a user namespace be made, and then denies all that would set it up. */
const APPARMOR_REFUSAL = /Failed RTM_NEWADDR|setting up uid map: Permission denied/;
const PROFILE = 'bwrap-userns-restrict';
const LOAD_PROFILE = [
  'sudo apt-get install apparmor-profiles',
  `sudo cp /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/`,
  `sudo apparmor_parser -r /etc/apparmor.d/${PROFILE}`,
];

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
    throw new Error('Services need the program nsenter. Install util-linux, then run again.');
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
  if (!findProgram('bwrap')) {
    return unavailable('bubblewrap is not installed (on Debian or Ubuntu: apt install bubblewrap)');
  }
  const confined = [...CONFINEMENT, '--unshare-net', '--ro-bind', '/', '/', '--proc', '/proc'];
  if (await withScratch((folder) => canOverlay(confined, folder), scratch)) {
    return { isolation: 'bubblewrap', overlay: true };
  }
  const plain = await call('bwrap', [...confined, 'true']);
  if (plain.ok) return { isolation: 'bubblewrap', overlay: false };
  return unavailable(describeRefusal(plain.stderr.trim()));
}

function describeRefusal(error: string): string {
  if (!APPARMOR_REFUSAL.test(error)) {
    return `bubblewrap cannot start; allow unprivileged user namespaces (${error})`;
  }
  const remedy = `load its ${PROFILE} profile with "${LOAD_PROFILE.join(' && ')}"`;
  return `bubblewrap cannot start (${error}); if AppArmor stops it, as on Ubuntu 24.04, ${remedy}`;
}

async function canOverlay(confined: string[], folder: string): Promise<boolean> {
  const [lower, upper, work] = [join(folder, 'lower'), join(folder, 'upper'), join(folder, 'work')];
  for (const path of [lower, upper, work]) mkdirSync(path);
  const overlay = ['--overlay-src', lower, '--overlay', upper, work, lower];
  return (await call('bwrap', [...confined, ...overlay, 'true'])).ok;
}

function unavailable(unavailableReason: string): SandboxSupport {
  return { isolation: 'none', overlay: false, unavailableReason };
}
