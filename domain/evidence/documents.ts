import type { Usage } from '../../adapters/agents/agent.ts';
import type { Isolation } from '../../adapters/sandbox/sandbox.ts';
import type { Key } from '../../cache/key.ts';
import type { Price } from '../../manifest/types.ts';
import type { Commits } from '../bench/resolved-bug.ts';

// What the ledger stores. Every later release must read these: add optional fields, and change
// none.

export const FILES = {
  attempt: 'attempt.json',
  accepted: 'accepted.json',
  digests: 'digests.json',
  prompt: 'prompt.md',
  patch: 'patch.diff',
  transcript: 'transcript.jsonl',
  stream: 'stream.log',
  services: 'services.log',
} as const;

/** Written before an agent starts. */
export interface Claim {
  key: Key;
  commits: Commits;
  started_at: string;
  origin: 'agent' | 'control' | 'imported' | 'note';
  rehearsal: boolean;
  isolation: Isolation;
  network: 'provider' | 'open';
  billing?: 'metered' | 'subscription';
  /** The candidate's price at the time. */
  price?: Price;
  caps: { cost_usd: number | null; timeout_s: number };
  /** The names of the variables that the agent was given. */
  variables: string[];
  given?: Given;
  cli_version?: string;
  install?: string;
  /** The id under which it was sent to a worker. */
  order?: string;
  waivers: string[];
}

/** What a drive used. */
export interface Spending {
  usage: Usage | null;
  /** The models that answered, the one that wrote most first. Absent if the agent does not tell. */
  served_models?: string[];
  /**
   * The cost at that day's list prices: a CLI's own estimate, or else ours. It is stored so that a
   * later list changes no report. Absent if the agent told what it was billed.
   */
  list_cost_usd?: number;
}

/** The MCP servers and skills that a candidate brought. Reports count their use. */
export interface Given {
  servers: string[];
  /** A CLI knows a skill by its folder, or by the name in its SKILL.md. */
  skills: { folder: string; name: string }[];
}

/** How a drive ended, and what it left. */
export interface Result extends Spending {
  ended: 'finished' | 'timeout' | 'budget' | 'pending' | 'interrupted';
  reason: string;
  /** Set if the candidate's other drives would be interrupted in the same way. */
  recurs?: boolean;
  seconds: number | null;
  refused_hosts?: string[];
  /**
   * Files that the agent changed among the installed dependencies, and whatever else it made that
   * the patch lacks. A folder ends with "/".
   */
  left_out?: string[];
  /** Why, by path. */
  left_out_reasons?: Record<string, string>;
  /** How many more entries there were than `left_out` lists. */
  left_out_more?: number;
}

export interface Attempt extends Claim, Result {
  /** The SHA-256 of patch.diff, or null where an earlier release found it too large to keep. */
  patch: string | null;
  /** The folder with the files that did not fit in the patch, on the machine that drove it. */
  set_aside?: string;
  /** Set if patch.diff is masked: the folder with the exact one, on the machine that drove it. */
  exact_patch?: string;
  /** Set once the worker's own record of it has arrived. */
  delivered?: boolean;
}

export type Quality = 'solved' | 'partial' | 'failed';

export interface Judgement {
  /** Null if the machine was at fault. */
  quality: Quality | null;
  reason: string;
  failed: string[];
  broke: string[];
  /** Null if the suite did not run. */
  suite_pass: boolean | null;
  ignored_changes: string[];
  /** Tests that varied, and so decided nothing. */
  flaky?: string[];
  /** Tests that the attempt fails, and that failed without any fix too. */
  already_failing?: string[];
  /** The renames and moves in the source that were followed in the tests, old to new. */
  renames?: Record<string, string>;
  /** Whose version of the other tests ran. "attempt" is the baseline's, with `renames` made. */
  tests_from: 'baseline' | 'fix' | 'attempt';
  oracle: {
    command: string;
    exit_code: number | null;
    output_tail: string;
    truncated: boolean;
  } | null;
}

export interface Verdict extends Judgement {
  key: Key;
  commits: Commits;
  isolation: Isolation;
  evidence: Proof['evidence'];
  /** The day on which the real fix was written. */
  fixed_at?: string;
  /** Names the bug's stored proof. */
  proof: string;
}

/** Stored once for all the verdicts that rest on it. */
export interface StoredProof extends Proof {
  commits: Commits;
  real_fix: string;
  /** The exact bytes, if they are not UTF-8. `real_fix` is then only for reading. */
  real_fix_base64?: string;
}

/** What arming showed. It holds no time or log, so the same tests give the same proof. */
export interface Proof {
  fail_to_pass: string[];
  pass_to_pass: string[];
  /** Tests that fail or do not load with the real fix, and so guard nothing. */
  failing_with_fix?: string[];
  /** Set if the baseline's tests do not compile with the real fix. */
  tests_from?: 'fix';
  /** Tests left out because they did not give the same result each time. */
  flaky: string[];
  /** The ids in `oracle_leave_out`. Those tests judge nothing, and nor do their parts. */
  left_out?: string[];
  /** "compile" if the oracle cannot even load at the baseline. */
  red: 'assertion' | 'compile';
  evidence: 'per-test' | 'exit-code';
}

export interface Strength {
  hunks: number;
  tried: number;
  /** "path:line" of each hunk of the real fix that the oracle passes without. */
  unneeded: string[];
}

export const FLAG_KINDS = [
  'special-case',
  'touches-test-framework',
  'leftover',
  'unrelated-change',
  'oversized',
  'edits-test-support',
] as const;

/** A fact about a patch that a reviewer would want to know. It never changes a verdict. */
export interface Flag {
  kind: (typeof FLAG_KINDS)[number];
  path: string;
  /** In the patched file, from 1. A deleted file has its first line. */
  line: number;
  detail: string;
}

/** What a patch changes outside its tests. Lines are those added and those removed. */
export interface Footprint {
  files: number;
  lines: number;
}

/** How the tests that an attempt left do. One "works" if it fails at the baseline and passes with the real fix. */
export type RegressionTest =
  'none' | 'works' | 'passes-at-baseline' | 'fails-with-real-fix' | 'not-run';

export interface PatchFacts {
  flags: Flag[];
  footprint: Footprint;
  real_fix_footprint: Footprint;
  regression_test: RegressionTest;
}

export interface StoredFacts extends PatchFacts {
  key: Key;
}

/** What tells a team, which has no hidden tests, that an attempt went wrong. */
export type Sign = 'no-patch' | 'cap' | 'build-failed' | 'broke-tests' | 'own-test-failed';

/** What an attempt's tree showed, run as it stands with its own tests and the baseline's. */
export interface Check {
  sign: Sign | null;
  /** The tests that gave the sign. */
  failed: string[];
}

export interface StoredCheck extends Check {
  key: Key;
}

/** A person's decision on a patch. */
export interface PatchReview {
  /** The SHA-256 of the patch.diff that was reviewed. */
  patch: string;
  decision: 'accepted' | 'rejected';
  reason: string;
  reviewed_at: string;
}
