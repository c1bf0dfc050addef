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
  /** Below HOME. */
  path: string;
}
