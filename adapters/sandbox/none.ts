import { GUEST_FOLDER } from '../guest-folder.ts';
import { endMarked, supervise } from '../system/process.ts';
import { markerOf, placesIn, relocateInstalled, SANDBOXED } from './layout.ts';
import type { Sandbox } from './sandbox.ts';
import { hostPath, ownNode, toolchainPath } from './system-folders.ts';

/** Runs commands as they are, in a copy. Their processes are found again by a variable. */
export const noSandbox: Sandbox = {
  name: 'none',
  confines: false,
  probe: async () => ({ isolation: 'none', overlay: false }),
  placesFor: (host) => ({ ...host, guest: GUEST_FOLDER, node: ownNode() }),
  systemPath: async () => [...(await toolchainPath()), ...hostPath()],
  endLeftovers: (spec) => endMarked(markerOf(spec)),

  prepare({ folder }) {
    const host = placesIn(folder);
    relocateInstalled(host, SANDBOXED, host);
  },

  run(spec, { argv, ...supervision }) {
    return supervise(argv, { marker: markerOf(spec), ...supervision, cwd: spec.folder });
  },
};
