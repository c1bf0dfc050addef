/** The ways in which people log in to a tool. */
export interface Login {
  /** Variables that hold an API key, and those that hold a subscription's token. */
  keys: string[];
  subscriptions: string[];
  gateway?: GatewayLogin;
  file: LoginFile;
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
  /** Whether it is an API key, and not a subscription. */
  isMetered?(login: LoginContent): boolean;
  /** What to do on macOS, if the tool keeps its login in the Keychain there. */
  keychainRemedy?: string;
}

/** A login as its tool saves it, in JSON. */
export type LoginContent = Record<string, unknown>;
