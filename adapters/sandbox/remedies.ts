// Why a sandbox cannot be used, and what to do on this kind of machine. No text ends in a full stop.
import { asRoot, howToInstall, type Machine } from '../system/machine.ts';
import type { Engine } from './sandbox.ts';

export const ENGINE_TITLES: Record<Engine, string> = { podman: 'podman', docker: 'Docker' };

/** AppArmor lets a user namespace be made, and then denies all that would set it up. */
const APPARMOR_REFUSAL = /Failed RTM_NEWADDR|setting up uid map: Permission denied/;
const PROFILE = 'bwrap-userns-restrict';
const LOAD_PROFILE = [
  'apt-get install apparmor-profiles',
  `cp /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/`,
  `apparmor_parser -r /etc/apparmor.d/${PROFILE}`,
];

const ON_WINDOWS = 'bakeoff has no sandbox on Windows itself. Run it in WSL 2 ("wsl --install")';
const DESKTOP_ENGINES = 'Install Docker Desktop or podman, and start it';

export function describeNoBubblewrap(machine: Machine): string {
  if (machine.platform === 'win32') return ON_WINDOWS;
  if (machine.platform !== 'linux') return `bubblewrap runs only on Linux. ${DESKTOP_ENGINES}`;
  return `bubblewrap is not installed. ${howToInstall('bubblewrap', machine)}`;
}

export function describeBubblewrapRefusal(error: string, machine: Machine): string {
  return `bubblewrap cannot start (${error}). ${remedyForRefusal(error, machine)}`;
}

function remedyForRefusal(error: string, machine: Machine): string {
  if (machine.isContainer) {
    return 'This container must allow user namespaces: start it with --privileged, or run bakeoff outside it';
  }
  if (machine.isWsl)
    return 'It needs WSL 2. If this is WSL 1, run "wsl --set-version NAME 2" in Windows';
  if (APPARMOR_REFUSAL.test(error) && machine.distributions.includes('debian')) {
    const commands = LOAD_PROFILE.map((command) => asRoot(command, machine)).join(' && ');
    return `If AppArmor stops it, as on Ubuntu 24.04, load its ${PROFILE} profile with "${commands}"`;
  }
  return 'Allow unprivileged user namespaces (see "sysctl user.max_user_namespaces"), or install Docker';
}

export function describeNoEngine(engine: Engine, machine: Machine): string {
  const problem = `${engine} is not on PATH`;
  if (engine === 'podman') return `${problem}. ${howToInstall('podman', machine)}`;
  const hasDesktop = machine.platform !== 'linux' || machine.isWsl;
  return `${problem}. Install ${hasDesktop ? 'Docker Desktop' : 'Docker Engine'}`;
}

/** For an engine whose client is installed. `error` is what the client said. */
export function describeSilentEngine(engine: Engine, error: string, machine: Machine): string {
  return `${ENGINE_TITLES[engine]} does not answer (${error}). ${howToStart(engine, error, machine)}`;
}

function howToStart(engine: Engine, error: string, machine: Machine): string {
  const isLinux = machine.platform === 'linux';
  if (engine === 'podman') {
    return isLinux ? 'See what "podman info" says' : 'Start it with "podman machine start"';
  }
  if (!isLinux) return 'Start Docker Desktop, or whichever app runs your Docker';
  if (/permission denied/i.test(error)) {
    return 'Join its group with "sudo usermod -aG docker $USER", and log in again';
  }
  if (machine.isContainer) return 'Start Docker inside this container';
  if (machine.isWsl) return 'Start Docker Desktop, with its WSL integration on';
  return `Start Docker with "${asRoot('systemctl start docker', machine)}"`;
}
