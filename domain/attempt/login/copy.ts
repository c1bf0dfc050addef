import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LoginContent } from '../../../adapters/agents/login.ts';
import { placesIn } from '../../../adapters/sandbox/layout.ts';
import { readUntrusted } from '../../../adapters/system/folders.ts';
import { parseJsonLine } from '../../../adapters/text/lines.ts';
import { writePrivate } from './private-file.ts';
import { isRenewalOf, renewedPartOf } from './renewal.ts';
import { loginIn, readLogin, type SavedLogin, textOfLogin, tokensIn, writeLogin } from './saved.ts';

/** In the workspace's folder, beside the places that the agent sees. */
const STATE_FILE = 'login.json';

const LARGEST_LOGIN = 65_536;

/** All that it takes to go on after a crash. */
interface CopyState {
  saved: SavedLogin;
  /** The user's login, as it was when the copy last agreed with it. */
  agreed: LoginContent;
  /** Every token that either of the two has held. */
  tokens: string[];
}

/**
 * An agent's copy of the user's login. A refresh token works only once, so when either of the two
 * is renewed, the other must get the new tokens.
 */
export class LoginCopy {
  private constructor(
    private readonly folder: string,
    private readonly state: CopyState,
  ) {}

  /** `folder` is that of a workspace. Undefined if the user has logged out. */
  static create(folder: string, saved: SavedLogin): LoginCopy | undefined {
    const login = readLogin(saved);
    if (!login) return undefined;
    const copy = new LoginCopy(folder, { saved, agreed: login, tokens: tokensIn(login) });
    copy.saveState();
    writePrivate(copy.path, textOfLogin(login, saved));
    return copy;
  }

  static find(folder: string): LoginCopy | undefined {
    const state = parseJsonLine<CopyState>(readUntrusted(join(folder, STATE_FILE)) ?? '');
    return state && new LoginCopy(folder, state);
  }

  get tokens(): string[] {
    return this.state.tokens;
  }

  /** If both have changed, the user's own login wins. */
  sync(): void {
    try {
      const [users, agents] = [readLogin(this.state.saved), this.readCopy()];
      this.addTokens([...tokensIn(users), ...tokensIn(agents)]);
      if (!users) return;
      if (this.hasOtherTokens(users)) this.updateCopy(users);
      else if (agents) this.saveRenewal(users, agents);
    } catch {
      // The agent may be changing its files. That must not end its drive, and the next call tries again.
    }
  }

  private get path(): string {
    return join(placesIn(this.folder).home, this.state.saved.path);
  }

  /** The agent could replace a folder with a link that leads to the user's own files. */
  private isInPlace(): boolean {
    const home = realpathSync(placesIn(this.folder).home);
    return realpathSync(dirname(this.path)) === dirname(join(home, this.state.saved.path));
  }

  private readCopy(): LoginContent | undefined {
    if (!this.isInPlace()) return undefined;
    return loginIn(readUntrusted(this.path, LARGEST_LOGIN), this.state.saved);
  }

  private hasOtherTokens(users: LoginContent): boolean {
    const { agreed, saved } = this.state;
    if (!saved.renewal) return false;
    const { renewal } = saved;
    return !isDeepStrictEqual(renewedPartOf(users, renewal), renewedPartOf(agreed, renewal));
  }

  private updateCopy(users: LoginContent): void {
    if (!this.isInPlace()) return;
    writePrivate(this.path, textOfLogin(users, this.state.saved));
    this.state.agreed = users;
    this.saveState();
  }

  private saveRenewal(users: LoginContent, agents: LoginContent): void {
    const { saved } = this.state;
    if (!saved.renewal || !isRenewalOf(users, agents, saved.renewal)) return;
    const renewed = { ...users, ...renewedPartOf(agents, saved.renewal) };
    writeLogin(renewed, saved);
    this.state.agreed = renewed;
    this.saveState();
  }

  private addTokens(tokens: string[]): void {
    if (tokens.every((token) => this.state.tokens.includes(token))) return;
    this.state.tokens = [...new Set([...this.state.tokens, ...tokens])];
    this.saveState();
  }

  private saveState(): void {
    writePrivate(join(this.folder, STATE_FILE), JSON.stringify(this.state));
  }
}

/**
 * For the workspace of a drive whose bakeoff died, once its agent has ended. Gives the user a login
 * that the agent had renewed, and returns the old and the new tokens, for masking.
 */
export function recoverLogin(folder: string): string[] {
  const copy = LoginCopy.find(folder);
  copy?.sync();
  return copy?.tokens ?? [];
}
