import type { Rebuild } from '../../../adapters/ecosystems/ecosystem.ts';
import type { PortableBug } from '../../../domain/environment/portable-bug.ts';
import type { Proof } from '../../../domain/evidence/documents.ts';

/** What a task's image keeps for its verifier. */
export const IN_IMAGE = {
  folder: '/opt/task',
  /** The dependencies as they were installed, which the agent's changes do not reach. */
  layer: '/opt/task/layer',
  /** The paths that were in the workspace, untracked, before the agent. */
  foreign: '/opt/task/foreign',
  /** The image's own PATH. */
  path: '/opt/task/path',
  /** The image's own variables, which the project's tests may need. */
  variables: '/opt/task/variables',
  node: '/opt/task/node',
};

/** The agent's workspace, which Harbor carries from its container to the verifier's. */
export const WORK_ARCHIVE = '/opt/work.tar';

/** The verifier's files in tests/. */
export const IN_TESTS = { bug: 'bug.json', trees: 'trees.pack', program: 'verifier' };

export type VerifiedBug = PortableBug & { proof: Proof; rebuild?: Rebuild };
