import { digestOf, sha256 } from '../../cache/digest.ts';
import type { Inputs, Key } from '../../pipeline/key.ts';
import { type Candidate, contentsOf } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { remember } from '../bench/remember.ts';
import type { Facts } from '../inspect.ts';
import { promptDigest } from '../prepare/prompt.ts';

// A change to what this file returns makes paid attempts stale. A golden test pins it.

export const DRIVE = { name: 'drive', version: 1 };

const candidateInputs = remember((candidate: Candidate): Inputs => {
  const { agent, model, effort, profile, command } = candidate;
  return {
    agent,
    model,
    effort,
    profile,
    command: command && sha256(command),
    ...contentsOf(candidate),
  };
});

/** `baseline` is a tree, and `fix` a commit. Only the `reference` control depends on the fix. */
export function driveInputs({ name, bug, candidate }: Cell, baseline: string, fix: string): Inputs {
  const inputs = { cell: name, baseline, prompt: promptDigest(bug), ...candidateInputs(candidate) };
  if (candidate.agent !== 'reference') return inputs;
  return {
    ...inputs,
    fix,
    fix_source: digestOf([bug.fixSource, bug.settings.tests, bug.oracle.fromFix]),
  };
}

export function driveKey(cell: Cell, facts: Facts): Key {
  return {
    rule: DRIVE.name,
    version: DRIVE.version,
    inputs: driveInputs(cell, facts.baseline, facts.commits.fix),
  };
}
