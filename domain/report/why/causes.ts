/** In the order in which they are tried: a cell has the first that fits. */
export const CAUSES = [
  'environment',
  'cap',
  'no-change',
  'does-not-build',
  'broke-tests',
  'incomplete',
  'wrong-place',
  'wrong-change',
] as const;

export type Cause = (typeof CAUSES)[number];

export const CAUSE_LABELS: Record<Cause, string> = {
  environment: 'Could not run the tests',
  cap: 'Hit its cap',
  'no-change': 'No change',
  'does-not-build': 'Does not build',
  'broke-tests': 'Broke other tests',
  incomplete: 'Incomplete',
  'wrong-place': 'Wrong place',
  'wrong-change': 'Wrong change',
};

/** What to try against each. */
export const CAUSE_ADVICE: Record<Cause, string> = {
  environment:
    'Add what is missing to `services` or `install`, or say in `notes` how to run the tests. `bakeoff preflight` tries that command for free.',
  cap: 'Raise `timeout` or `max_cost_usd` for the candidate. Only the attempts that were cut short are then driven again.',
  'no-change':
    'Read the end of the transcript. If the agent asked a question or saw nothing wrong, make the ticket clearer with `bakeoff review`.',
  'does-not-build':
    'Say in `notes` or AGENTS.md how to build. If the hidden tests need a new name, check that the ticket gives it.',
  'broke-tests': 'Ask in `notes` or AGENTS.md for a run of the whole suite before finishing.',
  incomplete:
    'Check with `bakeoff review` that the ticket names every case that the hidden tests ask for.',
  'wrong-place': 'Describe in AGENTS.md which folder does what.',
  'wrong-change':
    'Ask in `notes` or AGENTS.md for a failing test before the change, or try a stronger model or a higher `effort`.',
};
