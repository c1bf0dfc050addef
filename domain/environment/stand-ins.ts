import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Script } from '../../adapters/ci/job.ts';
import type { Call } from '../../adapters/ecosystems/calls.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { quote, shellWords } from '../../adapters/text/shell.ts';
import type { Variables } from '../../adapters/text/values.ts';
import { listFolder } from '../../cache/files.ts';

/** Scripts are made of these, so they run for real. Every other program is a stand-in. */
const REAL_TOOLS =
  `sh bash make env cat echo printf test [ true false grep egrep sed awk tr cut sort
uniq head tail wc tee xargs find ls expr seq dirname basename pwd readlink realpath uname nproc which`.split(
    /\s/,
  );

/** A script that waits for something would otherwise go on calling for ever. */
const MOST_CALLS = 200;
const TIMEOUT_MS = 60_000;

/** Records its folder, arguments and variables. Those that only make files are then run too. */
const STAND_IN = `#!/bin/sh
n=0; set -C
until { true > "$BAKEOFF_CALLS/$n"; } 2>/dev/null; do
  n=$((n + 1)); test $n -lt ${MOST_CALLS} || { kill $PPID; exit 1; }
done
{ printf '%s\\0' "$(pwd -P)" $# "\${0##*/}" "$@"; /usr/bin/env -0; } >> "$BAKEOFF_CALLS/$n"
case \${0##*/} in cp | mkdir | touch) PATH=/usr/bin:/bin exec "\${0##*/}" "$@" ;; esac
`;

/** A step of GitHub Actions passes variables to later ones through a file. */
const PASSED_ON = 'while IFS= read -r line; do export "$line"; done < "$GITHUB_ENV"';

/** What the shell, make and this file set. */
const NOT_FROM_SCRIPTS =
  /^(_|PWD|OLDPWD|SHLVL|PATH|HOME|CI|MAKE\w+|MFLAGS|LC_CTYPE|(BAKEOFF|GITHUB)_\w+)$/;

/** Runs a project's scripts in a workspace where no program does anything but record its call. */
export class StandIns {
  hasTimedOut = false;
  private readonly made = new Set(REAL_TOOLS);

  constructor(private readonly workspace: Workspace) {
    mkdirSync(this.onHost('bin'));
    writeFileSync(this.onHost('stand-in'), STAND_IN, { mode: 0o755 });
  }

  /** Any word of a script may be the name of a program. */
  provideFor(text: string): void {
    for (const word of text.match(/\b[a-z_][\w.+-]{0,40}/g) ?? []) {
      if (this.made.has(word.toLowerCase())) continue;
      this.made.add(word.toLowerCase());
      symlinkSync('../stand-in', this.onHost('bin', word));
    }
  }

  /** Links the real tools, and puts stand-ins where scripts call programs by path, as ./gradlew. */
  async setUp(programs: string[], folders: string[]): Promise<void> {
    const link = (from: string, to: string): string =>
      `mkdir -p ${quote(posix.dirname(to))}; ln -sfn ${shellWords([this.inside(from), to])}`;
    const lines = [
      `for tool in ${REAL_TOOLS.join(' ')}; do ln -s "$(type -P "$tool")" ${quote(this.inside('bin'))}; done`,
      `ln -s "$(type -P python3)" ${quote(this.inside('python'))}`,
      `ln -s "$(type -P ruby)" ${quote(this.inside('ruby'))}`,
      'PATH=/usr/bin:/bin',
      ...programs.map((path) => link('stand-in', `./${path}`)),
      ...folders.map((path) => link('bin', `./${path}`)),
    ];
    await this.workspace.run({ script: 'bash', input: lines.join('\n'), timeoutMs: TIMEOUT_MS });
  }

  /** The calls that each script makes, in order. A failure stops no script. */
  async run(scripts: Script[]): Promise<Call[][]> {
    rmSync(this.onHost('calls'), { force: true, recursive: true });
    for (const [index, { text }] of scripts.entries()) {
      this.provideFor(text);
      mkdirSync(this.onHost('calls', String(index)), { recursive: true });
    }
    writeFileSync(this.onHost('passed-on'), '');
    writeFileSync(this.onHost('all.sh'), this.driverOf(scripts));
    const script = `bash ${quote(this.inside('all.sh'))}`;
    const exit = await this.workspace.run({ script, timeoutMs: TIMEOUT_MS });
    this.hasTimedOut ||= exit.timedOut;
    return scripts.map((_, index) => this.readCalls(this.onHost('calls', String(index))));
  }

  private driverOf(scripts: Script[]): string {
    const runs = scripts.map(({ text, cwd, env }, index) => {
      const variables = Object.entries({ ...env, ...this.ownVariables(index) });
      const words = [
        ...variables.map((pair) => pair.join('=')),
        'bash',
        '-c',
        `${PASSED_ON}\n${text}`,
      ];
      return `(cd ${quote(`./${cwd}`)} && env -i ${shellWords(words)}) < /dev/null`;
    });
    return runs.join('\n');
  }

  private ownVariables(index: number): Variables {
    const { inside, guest } = this.workspace;
    return {
      PATH: this.inside('bin'),
      HOME: inside.home,
      CI: 'true',
      MAKEFLAGS: '--ignore-errors',
      BAKEOFF_CALLS: this.inside(`calls/${index}`),
      BAKEOFF_GUEST: guest,
      BAKEOFF_PYTHON: this.inside('python'),
      BAKEOFF_RUBY: this.inside('ruby'),
      GITHUB_ENV: this.inside('passed-on'),
      GITHUB_WORKSPACE: inside.workspace,
    };
  }

  private readCalls(folder: string): Call[] {
    const paths = listFolder(folder).map((_, index) => join(folder, String(index)));
    return paths.filter(existsSync).flatMap((path) => this.parseCall(readFileSync(path, 'utf8')));
  }

  private parseCall(record: string): Call[] {
    const root = this.workspace.inside.workspace;
    const [folder = '', count, ...words] = record.split('\0');
    const cwd = posix.relative(root, folder) || '.';
    if (!count || cwd.startsWith('..')) return [];
    const relative = words.map((word) =>
      word.replaceAll(root, posix.relative(folder, root) || '.'),
    );
    const argv = relative.splice(0, Number(count) + 1);
    const pairs = relative.flatMap((word) => (word ? [word.split(/=(.*)/s, 2)] : []));
    const env = Object.fromEntries(pairs.filter(([name = '']) => !NOT_FROM_SCRIPTS.test(name)));
    return [{ argv, cwd, env }];
  }

  private onHost(...names: string[]): string {
    return join(this.workspace.host.io, ...names);
  }

  private inside(name: string): string {
    return posix.join(this.workspace.inside.io, name);
  }
}
