import assert from 'node:assert/strict';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, TICKETS } from './bench.ts';
import { Repo } from './repo.ts';

export const put = (path, text) =>
  `mkdir -p "$(dirname ${path})"; printf %s ${quote(text)} > ${path}`;
export const edit = (from, to, paths) => `sed -i ${quote(`s/${from}/${to}/g`)} ${paths}`;
export const move = (from, to) => `mkdir -p "$(dirname ${to})"; mv ${from} ${to}`;

/**
 * Makes a bug of the files `before` and `after` its fix, and runs each attempt: what it `does`, the
 * verdict that it `is`, the edits that are `ignored`, and perhaps the kinds of its `flags`.
 */
export async function checkVerdicts(t, { before, after, oracle, attempts, ...project }) {
  const repo = new Repo();
  repo.commit(before);
  const bug = {
    id: 'b1',
    fix_sha: repo.commit(after),
    ticket: TICKETS.b1,
    oracle_from_fix: oracle,
  };
  const bench = new Bench({ repo, bugs: [bug], project, sandbox: 'bubblewrap' });
  for (const [index, { does }] of Object.values(attempts).entries())
    bench.agent(`a${index}`, does.join('\n'));
  const { cells } = await bench.runAll();
  for (const [index, [title, { is, ignored = [], flags }]] of Object.entries(attempts).entries()) {
    await t.test(`an attempt that ${title} is ${is}`, () => {
      const { quality, ignored_changes, detail, flags: found } = cells[index];
      const { broke, oracle: run } = bench.attempt(`a${index}`, { file: 'verdict-1.json' });
      const why = `${quality} [${ignored_changes}]: ${detail} [${broke}]\n${run?.output_tail}`;
      assert.deepEqual([quality, ignored_changes], [is, ignored], why);
      const kinds = found.map(({ kind }) => kind);
      if (flags) assert.deepEqual(kinds, flags);
    });
  }
  return bench;
}
