import { execFileSync } from 'node:child_process';
import { Bench } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';
import { cli, race, reportRatio, timed } from './measure.ts';

export function ranking() {
  const repo = new Repo();
  const history = Array.from({ length: 50_000 }, (_, index) => commitNumber(index));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.folder, input: history.join('') });

  // With its one bug, the manifest is at the limit, so the history is ranked and nothing is armed.
  const bug = { id: 'b', fix_sha: repo.git('rev-parse', 'main'), oracle_from_fix: 'test' };
  const bench = new Bench({ repo, bugs: [bug] });
  const mine = () => cli(bench, 'mine', '--limit', '1');
  mine();
  const [ours, log] = race(3, mine, () => timed(repo.folder, ['git', 'log', '--name-status']));
  reportRatio('Ranking 50,000 commits', ours, log, '`git log --name-status`', 2);
}

/** A commit as `git fast-import` reads it. Every fifth touches a test too. */
function commitNumber(index) {
  const data = (text) => `data <<END\n${text}\nEND\n`;
  const change = (path) => `M 100644 inline ${path}\n${data(index)}`;
  return [
    `commit refs/heads/main\ncommitter t <t@example.invalid> ${1e9 + index} +0000\n`,
    data(`Fix case ${index}`),
    change(`src/d${index % 40}/f${index % 1000}.js`),
    index % 5 === 0 ? change(`test/d${index % 20}/f${index % 300}.test.js`) : '',
  ].join('');
}
