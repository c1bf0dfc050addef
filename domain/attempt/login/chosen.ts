import type { Environment } from '../../../adapters/system/process.ts';
import type { Candidate } from '../../bench/candidates.ts';
import type { SavedLogin } from './saved.ts';

/** What of a candidate bears on its login. */
export type LoginSettings = Pick<Candidate, 'passEnv' | 'setEnv' | 'baseUrl' | 'shareLogin'>;

/** The one login that an agent is given, and where it may go. */
export interface ChosenLogin {
  /** Passed on from our environment. */
  variables: string[];
  /** Set by us. */
  values?: Record<string, string>;
  file?: SavedLogin;
  /** Kept from the agent, even if the candidate names them. */
  withheld?: string[];
  isSubscription?: boolean;
  /** Stands in for the provider. */
  baseUrl?: string;
  /** In place of the provider's, or of `baseUrl`. */
  hosts?: string[];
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
