import { digestOf } from '../cache/digest.ts';
import { engineOf } from '../domain/bench/bench.ts';
import type { Bug } from '../domain/bench/project.ts';
import { installMissingVersions } from '../domain/environment/tool-versions.ts';
import { defineRule, type Task } from '../pipeline/rule.ts';

/** Installs the versions that a bug's `toolchain` names, and that this machine lacks. */
const toolchain = defineRule({
  name: 'toolchain',
  version: 1,
  quiet: true,
  id: (bug: Bug) => bug.name,
  inputs: (bug) => ({ versions: digestOf(bug.settings.toolchain) }),
  async run({ bench, settings }, _, context) {
    await installMissingVersions(bench, settings.toolchain, context);
    return {};
  },
  // A version may leave the machine at any time, so every build looks again.
  isFinal: () => false,
});

/** As a gate, it runs before an install's key is made, and never for a look at the status. */
export function toolchainGates(bug: Bug): Record<string, Task> {
  return bug.settings.toolchain && !engineOf(bug.bench) ? { toolchain: toolchain(bug) } : {};
}
