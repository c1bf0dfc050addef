import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const made = [];
process.on('exit', () => {
  for (const folder of made)
    execFileSync('sh', ['-c', 'chmod -R u+rwX "$1"; rm -rf "$1"', 'sh', folder]);
});

/**
 * A folder that is removed when the test file ends. Its name has a space and an accent, as users'
 * folders do.
 */
export function scratch(name = 'bake é-') {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), name)));
  made.push(folder);
  return folder;
}

/** Null deletes. A text that starts with "#!" is a program. */
export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    const target = join(folder, path);
    mkdirSync(dirname(target), { recursive: true });
    if (content === null) rmSync(target, { recursive: true, force: true });
    else writeFileSync(target, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_AUTHOR_DATE: '2026-01-01T00:00:00Z',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_DATE: '2026-01-01T00:00:00Z',
};

export function git(folder, ...args) {
  const options = { cwd: folder, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync('git', ['-c', 'protocol.file.allow=always', ...args], options).trim();
}

/** A real repository. */
export class Repo {
  constructor(folder = join(scratch(), 'repo')) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
    this.git('init', '-q', '-b', 'main');
  }

  git(...args) {
    return git(this.folder, ...args);
  }

  /** Makes a commit of that day. */
  commitOn(day, files, message) {
    this.commit(files, message);
    const date = `${day}T00:00:00Z`;
    const env = { ...GIT_ENV, GIT_COMMITTER_DATE: date };
    const amend = ['commit', '-q', '--amend', '--no-edit', `--date=${date}`];
    execFileSync('git', amend, { cwd: this.folder, env });
    return this.git('rev-parse', 'HEAD');
  }

  commit(files, message = 'Change') {
    write(this.folder, files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }
}
