import { Bench, nodeTest, TICKETS } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';

/** A library with `count` fixed bugs, each with an oracle of its own. */
export function benchOfBugs(count, { files = {}, ...options } = {}) {
  const repo = new Repo();
  const source = (fixed) =>
    Array.from({ length: count }, (_, index) => `exports.v${index} = ${index < fixed};\n`).join('');
  repo.commit({ 'lib.js': source(0), 'test/lib.test.js': nodeTest(['loads', 'lib']), ...files });
  const bugs = Array.from({ length: count }, (_, index) => ({
    id: `b${index}`,
    ticket: TICKETS.b1,
    oracle_test: `b${index}.js`,
    fix_sha: repo.commit({ 'lib.js': source(index + 1) }),
  }));
  const project = {
    oracle: { target: 'test/hidden.test.js', inject: 'write' },
    ...options.project,
  };
  const bench = new Bench({ repo, bugs, sandbox: 'auto', ...options, project });
  for (const [index, { oracle_test }] of bugs.entries()) {
    bench.write({ [`projects/calc/${oracle_test}`]: nodeTest(['holds', `lib.v${index}`]) });
  }
  return bench;
}

/** A shell command that fills a folder with `megabytes` of text, in files of 20 KB. */
export function filesOf(megabytes, folder) {
  const text = `head -c ${megabytes * 750_000} /dev/urandom | base64`;
  return `mkdir -p ${folder} && ${text} | split -b 20000 -a 4 - ${folder}/f`;
}
