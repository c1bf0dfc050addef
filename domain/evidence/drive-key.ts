import { digestOf, sha256 } from '../../cache/digest.ts';
import type { Inputs, Key } from '../../cache/key.ts';
import { type Candidate, loadedFileDigests, missingPaths } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import { promptDigest } from '../bench/prompt.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import type { RecordedAttempt } from './attempts.ts';
import type { Attempt } from './documents.ts';
import { upgradedInputs } from './exact-digests.ts';
import { mcpDigest } from './mcp-digest.ts';
import { isBaselineOf, readVerdicts } from './verdicts.ts';

// A change to what this file returns makes paid attempts stale. A golden test pins it.

export const DRIVE = { name: 'drive', version: 1 };

export const commandDigest = memoize(({ command }: Candidate) => command && sha256(command));

const candidateInputs = memoize((candidate: Candidate): Inputs => {
  const { agent, model, effort, profile } = candidate;
  return {
    agent,
    model,
    effort,
    profile,
    command: commandDigest(candidate),
    ...loadedFileDigests(candidate),
    mcp: mcpDigest(candidate),
  };
});

/** `baseline` is a tree, and `fix` a commit. Only the `reference` control depends on the fix. */
export function driveKeyInputs(
  { name, bug, candidate }: Cell,
  baseline: string,
  fix: string,
): Inputs {
  const inputs = { cell: name, baseline, prompt: promptDigest(bug), ...candidateInputs(candidate) };
  if (candidate.agent !== 'reference') return inputs;
  return {
    ...inputs,
    fix,
    fix_source: digestOf([bug.fixSource, bug.settings.tests, bug.oracle.fromFix]),
  };
}

export function driveKey(cell: Cell, resolved: ResolvedBug): Key {
  return {
    rule: DRIVE.name,
    version: DRIVE.version,
    inputs: driveKeyInputs(cell, resolved.baseline, resolved.commits.fix),
  };
}

/** Whether the candidate was the same when it made the attempt, whatever the bug was then. */
export function isByCandidateNow(cell: Cell, recorded: RecordedAttempt): boolean {
  const then = upgradedInputs(cell.candidate, recorded.entry, recorded.attempt);
  const now = withKnownFiles(candidateInputs(cell.candidate), cell.candidate, recorded.attempt);
  return Object.keys(candidateInputs(cell.candidate)).every((name) => then[name] === now[name]);
}

const lacksPaths = memoize((candidate: Candidate): boolean => missingPaths(candidate).length > 0);

/**
 * With no repository at hand, a tree is known by the commits that the attempt or one of its
 * verdicts names.
 */
export function expectedInputs(cell: Cell, { entry, attempt }: RecordedAttempt): Inputs {
  const { bug, candidate } = cell;
  const { inputs } = attempt.key;
  const named = [attempt, ...readVerdicts(entry)].map(({ commits }) => commits);
  const baseline = named.some((commits) => isBaselineOf(bug, commits))
    ? String(inputs.baseline)
    : '';
  const expected = driveKeyInputs(
    cell,
    baseline,
    attempt.commits.fix.startsWith(bug.fixSha) ? attempt.commits.fix : '',
  );
  return withKnownFiles(expected, candidate, attempt);
}

/** A machine that only reads reports need not have the agents, and takes the attempt's word. */
function withKnownFiles(inputs: Inputs, candidate: Candidate, { key }: Attempt): Inputs {
  if (!lacksPaths(candidate)) return inputs;
  const { mount, files, mcp } = key.inputs;
  return { ...inputs, mount, files, mcp };
}
