import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seal, unseal } from '../../cache/sealed.ts';
import { Bench, nodeTest, TICKETS } from '../rig/bench.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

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
  const project = { oracle: { target: 'test/hidden.test.js', inject: 'write' }, ...options.project };
  const bench = new Bench({ repo, bugs, sandbox: 'auto', ...options, project });
  for (const [index, { oracle_test }] of bugs.entries()) {
    bench.write({ [`projects/calc/${oracle_test}`]: nodeTest(['holds', `lib.v${index}`]) });
  }
  return bench;
}

/** Copies each cell's first trial to the others, since driving ten thousand for real would take an hour. */
export function multiplyTrials(bench, trials) {
  for (const { id } of bench.bugs) {
    for (const { key } of bench.candidates) {
      const folder = bench.path(`.artifacts/attempts/calc/${id}/${key}`);
      const files = readdirSync(join(folder, 't1/1')).map((name) => [
        name,
        readFileSync(join(folder, 't1/1', name), 'utf8'),
      ]);
      for (let trial = 2; trial <= trials; trial += 1) {
        const copy = ([name, text]) => {
          const renamed = name.endsWith('.json') && JSON.stringify(unseal(text)).replace('/t1"', `/t${trial}"`);
          return [`t${trial}/1/${name}`, renamed ? seal(JSON.parse(renamed)) : text];
        };
        write(folder, Object.fromEntries(files.map(copy)));
      }
    }
  }
}

/** The same graph for turbo: a package for each cell, with three tasks. A stand-in for npm fills its cache. */
export function turboGraph(cells) {
  const folder = scratch('turbo-');
  const scripts = { one: 'true', two: 'true', three: 'true' };
  const packages = Array.from({ length: cells }, (_, index) => [
    `cells/c${index}/package.json`,
    JSON.stringify({ name: `c${index}`, scripts }),
  ]);
  write(folder, {
    ...Object.fromEntries(packages),
    'package.json': JSON.stringify({ name: 'root', packageManager: 'npm@11.0.0', workspaces: ['cells/*'] }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: {} }),
    'turbo.json': JSON.stringify({ tasks: { one: {}, two: { dependsOn: ['one'] }, three: { dependsOn: ['two'] } } }),
    '.gitignore': '.turbo\n',
    'stand-in/npm': '#!/bin/sh\n',
  });
  new Repo(folder).commit({});
  return folder;
}

/** A shell command that makes `megabytes` of dependencies, in files of 20 KB. */
export function installOf(megabytes) {
  return `mkdir -p node_modules/dep && head -c ${megabytes * 750_000} /dev/urandom | base64 | split -b 20000 -a 4 - node_modules/dep/f`;
}

export function manyFiles(count) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`src/d${index % 200}/f${index}.js`, `// ${index}\n`]),
  );
}

/** A long history in which every fifth commit touches a test too. */
export function longHistory(commits) {
  const repo = new Repo();
  const file = (path, index) => `M 100644 inline ${path}\ndata <<END\n${index}\nEND\n`;
  const stream = Array.from({ length: commits }, (_, index) => {
    const heading = `commit refs/heads/main\ncommitter t <t@example.invalid> ${1e9 + index} +0000\ndata <<END\nFix case ${index}\nEND\n`;
    const test = index % 5 === 0 ? file(`test/d${index % 20}/f${index % 300}.test.js`, index) : '';
    return heading + file(`src/d${index % 40}/f${index % 1000}.js`, index) + test;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.folder, input: stream.join('') });
  return repo;
}
