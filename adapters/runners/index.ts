import { ava } from './ava.ts';
import { nodeTest } from './node-test.ts';
import type { Runner } from './runner.ts';

export const RUNNERS: Runner[] = [nodeTest, ava];

export function runnerNamed(name: string | undefined): Runner | undefined {
  return RUNNERS.find((runner) => runner.name === name);
}
