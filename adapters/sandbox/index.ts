import { bubblewrap } from './bubblewrap/bubblewrap.ts';
import { containerSandbox } from './container/container.ts';
import { noSandbox } from './none.ts';
import type { Isolation, Sandbox } from './sandbox.ts';

export const SANDBOXES: Record<Isolation, Sandbox> = {
  bubblewrap,
  podman: containerSandbox('podman'),
  docker: containerSandbox('docker'),
  none: noSandbox,
};
