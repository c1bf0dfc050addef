import type { Cell } from '../bench/cell.ts';
import type { AttemptStatus } from '../evidence/attempts.ts';
import type { Judgement, Proof } from '../evidence/documents.ts';
import type { Arming, Proved, Proving } from '../judge/arming.ts';
import type { TestContext } from '../judge/test-context.ts';
import type { DriveInputs } from './drive.ts';
import type { LaunchContext } from './launch.ts';

/** What workers can be asked. A rule's `runOnWorker` is given this. */
export interface Workers {
  prove(test: TestContext): Promise<Proving>;
  addSuite(test: TestContext, proved: Proved): Promise<Arming>;
  judge(test: TestContext, proof: Proof, patch: Buffer): Promise<Judgement>;
  drive(cell: Cell, inputs: DriveInputs, context: LaunchContext): Promise<AttemptStatus>;
}
