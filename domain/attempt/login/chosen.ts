import type { Environment } from '../../../adapters/process.ts';
import type { Candidate } from '../../bench/candidates.ts';

/** What of a candidate bears on its login. */
export type LoginSettings = Pick<Candidate, 'passEnv' | 'setEnv' | 'baseUrl' | 'shareLogin'>;

/** The one login that an agent is given, and where it may go. */
export interface ChosenLogin {
  /** Passed on from our environment. */
  variables: string[];
  placeholder?: Record<string, string>;
  /** Below HOME, both here and in the sandbox. */
  file?: string;
  isSubscription?: boolean;
  /** Stands in for the provider. */
  baseUrl?: string;
  problem?: string;
}

/** Whether the candidate's `env` has this variable, by name or with a value. */
export function isNamedBy({ passEnv, setEnv }: LoginSettings, variable: string): boolean {
  return passEnv.includes(variable) || variable in setEnv;
}

/** Our variables, under those that the candidate sets. */
export function environmentOf({ setEnv }: LoginSettings): Environment {
  return { ...process.env, ...setEnv };
}
