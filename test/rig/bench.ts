import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { BIN, bakeoff, NODE_ONLY_PATH, start } from './cli.ts';
import { Repo, scratch, write } from './repo.ts';

export const OUT = '.artifacts/external-bakeoff';

export function nodeTest(...tests) {
  const cases = tests.map(
    ([title, check]) => `test(${JSON.stringify(title)}, () => assert.ok(${check}));\n`,
  );
  const imports =
    "const test = require('node:test');\nconst assert = require('node:assert');\nconst lib = require('../lib.js');\n";
  return imports + cases.join('');
}

const LIBRARY = `exports.add = (left, right) => left - right;
exports.half = (value) => value * 2;
exports.name = () => 'calc';
`;

export const TICKETS = {
  b1: 'Adding two and three gives minus one, where everybody expects five.',
  b2: 'Half of eight comes out as sixteen, where everybody expects four.',
};

/** A shell command that fixes both bugs, in words other than the real fixes'. */
export const FIX =
  "sed -i.bak 's/left - right/right + left/; s/value \\* 2/value * 0.5/' lib.js && rm lib.js.bak";

/** A library with two fixed bugs. */
export function calcRepo(extra = {}, folder = undefined) {
  const repo = new Repo(folder);
  const base = repo.commit({
    'lib.js': LIBRARY,
    'test/name.test.js': nodeTest(['has a name', "lib.name() === 'calc'"]),
    ...extra,
  });
  const added = LIBRARY.replace('left - right', 'Number(left) + Number(right)');
  const b1 = repo.commit(
    {
      'lib.js': added,
      'test/add.test.js': nodeTest(['adds two small numbers', 'lib.add(2, 3) === 5']),
    },
    'Fix add',
  );
  const halved = added.replace('value * 2', 'Number(value) / 2');
  const b2 = repo.commit(
    {
      'lib.js': halved,
      'test/half.test.js': nodeTest(['halves an even number', 'lib.half(8) === 4']),
    },
    'Fix half',
  );
  const bugs = [
    { id: 'b1', fix_sha: b1, ticket: TICKETS.b1, oracle_from_fix: ['test/add.test.js'] },
    { id: 'b2', fix_sha: b2, ticket: TICKETS.b2, oracle_from_fix: ['test/half.test.js'] },
  ];
  return { repo, base, bugs };
}

/** A shell command by which an agent reports what it used. */
export function reportUsage(usage) {
  return `echo '${JSON.stringify(usage)}' > "$BAKEOFF_USAGE_FILE"`;
}

/**
 * A real bench, driven through the real CLI. Change `project`, `bugs` or `candidates`, and the
 * next call sees it.
 */
export class Bench {
  constructor({ repo, bugs, project = {}, candidates = [], sandbox = 'none' }) {
    this.folder = join(scratch(), 'bench');
    this.log = join(scratch(), 'launches');
    this.repo = repo;
    this.project = { id: 'calc', repo: repo.folder, runner: 'node-test', repeats: 1, ...project };
    this.bugs = bugs;
    this.candidates = candidates;
    this.sandbox = sandbox;
    this.env = {};
    this.save();
  }

  static calc({ count = 1, files = {}, ...options } = {}) {
    const { repo, bugs } = calcRepo(files);
    return new Bench({ repo, bugs: bugs.slice(0, count), ...options });
  }

  /**
   * Like `calc`, but only the oracle is run, directly with Node, and judged by its exit code.
   * That starts a quarter of the test processes. Use `calc` where the names of tests matter.
   */
  static oracleOnly({ project = {}, ...options } = {}) {
    const bench = Bench.calc({ project: { suite: false, ...project }, ...options });
    for (const bug of bench.bugs) bug.oracle = { run: `node ${bug.oracle_from_fix[0]}` };
    bench.save();
    return bench;
  }

  /** Adds a command candidate. Without a sandbox, its launches are counted outside the bench. */
  agent(key, script = FIX, settings = {}) {
    const count = this.sandbox === 'none' ? `echo ${key} >> '${this.log}'; ` : '';
    this.candidates.push({ key, agent: 'command', command: count + script, ...settings });
    return this;
  }

  get launches() {
    return existsSync(this.log) ? readFileSync(this.log, 'utf8').trim().split('\n') : [];
  }

  launchesOf(key) {
    return this.launches.filter((launched) => launched === key).length;
  }

  /** The variables that the CLI gets on top of ours. */
  get variables() {
    return this.project.runner === 'node-test' ? { PATH: NODE_ONLY_PATH, ...this.env } : this.env;
  }

  save() {
    if (this.frozen) return;
    this.write({
      [`projects/${this.project.id}/manifest.yaml`]: stringify({
        project: this.project,
        bugs: this.bugs,
      }),
      'candidates.yaml': stringify({ candidates: this.candidates, ladders: this.ladders }),
    });
  }

  write(files) {
    write(this.folder, files);
  }

  path(path) {
    return join(this.folder, path);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  readJson(path) {
    return JSON.parse(this.read(path));
  }

  attempt(candidate, { bug = 'b1', number = 1, file = 'attempt.json' } = {}) {
    const path = `.artifacts/attempts/${this.project.id}/${bug}/${candidate}/t1/${number}/${file}`;
    return file.endsWith('.json') ? this.readJson(path) : this.read(path);
  }

  start(...args) {
    this.save();
    return start(this.folder, [...args, '--sandbox', this.sandbox], { env: this.variables });
  }

  cli(...args) {
    return this.start(...args).done;
  }

  /** Its stderr ends with "peak" and the most memory that it used, in KB. */
  measured(...args) {
    const command = ['/usr/bin/time', '-f', 'peak %M', process.execPath, BIN];
    return bakeoff(this.folder, [...args, '--sandbox', this.sandbox], {
      command,
      env: this.variables,
    });
  }

  /** With no flag added, and the files as they are. */
  raw(...args) {
    return bakeoff(this.folder, args, { env: this.variables });
  }

  async json(...args) {
    const { code, stdout, stderr } = await this.cli(...args, '--json');
    assert.ok(stdout.startsWith('{'), stdout + stderr);
    return { code, stderr, ...JSON.parse(stdout) };
  }

  /** Asks for the plan, and approves it. */
  async approve(...args) {
    const asked = await this.json('run', ...args);
    assert.equal(asked.code, 3, JSON.stringify(asked, null, 1));
    return this.json('run', ...args, '--approve', asked.plan.digest);
  }

  /**
   * Runs everything in one call of the CLI, for tests that are not about approval. `--yes` needs
   * caps, so a candidate that has none gets one that no test reaches.
   */
  async runAll(...args) {
    for (const candidate of this.candidates) candidate.max_cost_usd ??= 100;
    const result = await this.json('run', ...args, '--yes', '--max-cost', '100000');
    assert.ok(result.ran?.drive > 0, `Nothing was driven: ${JSON.stringify(result, null, 1)}`);
    return result;
  }
}

/** Each cell's verdict, or else its state, by "bug candidate". */
export function states({ cells }) {
  const name = ({ bug, candidate, trial }) => `${bug} ${candidate}${trial > 1 ? ` t${trial}` : ''}`;
  return Object.fromEntries(cells.map((cell) => [name(cell), cell.quality ?? cell.state]));
}

/** Only the rules that ran. */
export function ran(result) {
  return Object.fromEntries(Object.entries(result.ran).filter(([, count]) => count > 0));
}
