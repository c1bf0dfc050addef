// Calls a runner's command and reader directly, in a real project, with no sandbox.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { ENV, ROOT, start } from './cli.ts';
import { scratch, write } from './repo.ts';

export class Project {
  constructor(runner, files, { bins = [], env = {} } = {}) {
    this.runner = runnerNamed(runner);
    this.root = scratch('runner-');
    this.files = files;
    this.report = join(scratch(), 'report');
    this.env = {
      CI: 'true',
      BAKEOFF_REPORT: this.report,
      BAKEOFF_GUEST: join(ROOT, 'adapters/guest'),
      PATH: [...bins, join(this.root, 'node_modules/.bin'), ENV.PATH].join(delimiter),
      ...env,
    };
    write(this.root, files);
  }

  shell(script) {
    return start(this.root, [script], { command: ['sh', '-c'], env: this.env }).done;
  }

  async install(script) {
    const { code, text } = await this.shell(script);
    assert.equal(code, 0, text);
  }

  /** The runner's report, and the command's output. */
  async run(chosen = {}) {
    const paths = Object.keys(this.files);
    const allTests = paths.filter((path) => /\.(test|spec)\./.test(path));
    const selection = { files: [], paths, allTests, args: '', ...chosen };
    rmSync(this.report, { force: true });
    const { code, text } = await this.shell(this.runner.command(selection));
    const finished = {
      selection,
      root: this.root,
      exitCode: code,
      output: stripVTControlCharacters(text),
    };
    return { ...(await this.runner.read(this.report, finished)), output: text };
  }

  /** Runs with some files changed or added, and then puts them back. */
  async runWith(changes, chosen) {
    const before = this.files;
    this.files = { ...before, ...changes };
    write(this.root, changes);
    try {
      return await this.run(chosen);
    } finally {
      this.files = before;
      for (const path of Object.keys(changes)) write(this.root, { [path]: before[path] ?? null });
    }
  }
}

/** The ids of the tests that were executed, sorted. */
export function executed({ tests }) {
  return tests
    .filter(({ status }) => status !== 'skipped')
    .map(({ id }) => id)
    .sort();
}

export function assertExecuted(report, ids) {
  assert.deepEqual(executed(report), [...ids].sort(), report.output + (report.log ?? ''));
}

/** Where .ci/tools.sh puts it. */
export const NODE_22 = join(ROOT, '.tools/node22/bin');
