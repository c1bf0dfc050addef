import type { Environment } from '../system/process.ts';

/** The ways in which people log in to a tool. */
export interface Login {
  /** Variables that hold an API key, and those that hold a subscription's token. */
  keys: string[];
  subscriptions: string[];
  gateway?: GatewayLogin;
  clouds?: Cloud[];
  /** Undefined if the tool saves none that can be shared. */
  file?: LoginFile;
}

/** A cloud that serves the provider's models, with logins of its own. */
export interface Cloud {
  /** The variable that turns it on. */
  variable: string;
  /** The variable that holds an address to use in place of its hosts. */
  address: string;
  needs(env: Environment): CloudNeeds;
}

export interface CloudNeeds {
  /** To pass on, where they are set. */
  variables: string[];
  hosts: string[];
  /** Hosts at which its login is exchanged for a token, whatever the address. */
  loginHosts?: string[];
  file?: LoginFile;
  problem?: string;
}

/** Whether a variable's value turns something on. */
export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value ?? '');
}

/** How the environment names a server that stands in for the provider. */
export interface GatewayLogin {
  /** The variable that holds its address. */
  address: string;
  /** The variable that holds its key, if several are set. */
  key: string;
  /** Other variables that are meant for it. */
  extras?: string[];
}

/** Where a tool keeps its login. */
export interface LoginFile {
  /** Below HOME, where the agent finds it too. */
  path: string;
  /** A variable that moves it, and its path below the folder that the variable names. */
  moved: { variable: string; path: string };
  /** The one entry that is this login, in a file that holds others too. */
  entry?: string;
  /** Given if a refresh token works only once. */
  renewal?: Renewal;
  /** Whether it is an API key, and not a subscription. */
  isMetered?(login: LoginContent): boolean;
  /** How to get one, if not by logging in with the tool. */
  remedy?: string;
  /** What to do on macOS, if the tool keeps its login in the Keychain there. */
  keychainRemedy?: string;
}

/** What a tool changes in a login when it renews it. A dot leads into a field. */
export interface Renewal {
  fields: string[];
  refreshToken: string;
  /** Holds a time in milliseconds, or a JSON Web Token that has one. */
  expiry: string;
}

/** A login as its tool saves it, in JSON. */
export type LoginContent = Record<string, unknown>;
