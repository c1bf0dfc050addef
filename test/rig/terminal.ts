import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { shellWords } from '../../adapters/text/shell.ts';
import { BIN, ENV, until } from './cli.ts';
import { scratch } from './repo.ts';

/** The built CLI in a real terminal, on a tmux server of its own. */
export class Terminal {
  constructor(folder, args, { columns = 80, rows = 24, env = {} } = {}) {
    this.socket = join(scratch('tmux-'), 'socket');
    this.env = { ...ENV, LANG: 'C.UTF-8', ...env };
    const script = `echo before; ${shellWords([process.execPath, BIN, ...args])}; echo "exit $?"; sleep 600`;
    const size = ['-x', String(columns), '-y', String(rows)];
    const server = '-f /dev/null start-server ; set -g status off ;'.split(' ');
    this.tmux(...server, 'new', '-d', ...size, '-c', folder, script);
  }

  tmux(...args) {
    return execFileSync('tmux', ['-u', '-S', this.socket, ...args], {
      env: this.env,
      encoding: 'utf8',
    });
  }

  screen(...flags) {
    return this.tmux('capture-pane', '-p', ...flags);
  }

  keys(...keys) {
    this.tmux('send-keys', ...keys);
  }

  async shows(pattern) {
    await until(() => pattern.test(this.screen()), pattern).catch((error) => {
      throw new Error(`${error.message}:\n${this.screen()}`);
    });
  }

  /** Takes cells with `keys`, and approves them. A `y` sent with other keys counts as a paste. */
  async approve(...keys) {
    this.keys(...keys, 'Enter');
    await this.shows(/y approve/);
    this.keys('y');
    await this.shows(/Space select/);
  }

  /** Waits until the free work is over. */
  async idle() {
    await this.shows(/^(?![\s\S]*^▸ )[\s\S]*q quit/m);
    await until(() => !/^▸ /m.test(this.screen()));
  }

  close() {
    this.tmux('kill-server');
  }
}
