import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { quote } from '../../adapters/shell.ts';
import { Bench, states, TICKETS } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';
import { CASES } from './runner-cases.ts';

function benchFor(language) {
  const { source, code, tests, target } = language;
  const repo = new Repo();
  repo.commit({ ...language.files, [source]: code('-'), [language.bystander]: tests([['stays', 'green']], 'Other') });
  const fix_sha = repo.commit({ [source]: code('+') });
  const twins = language.repeats
    ? [
        ['twin', 'red'],
        ['twin', 'green'],
      ]
    : [];
  const whole = tests(
    [[language.odd, 'red'], ['passes', 'green'], ['skips', 'skip'], ['prints', 'noisy'], ...twins],
    'Add',
  );
  const oracles = { whole, fails: tests([['fails', 'broken']], 'Add'), unloadable: `${whole}\n)(`, filtered: whole };
  const bugs = Object.keys(oracles).map((id) => ({ id, fix_sha, ticket: TICKETS.b1, oracle_test: id }));
  bugs[3].oracle_match = 'nothinglikeit';
  const project = { runner: language.runner, oracle: { target, inject: 'write' }, ...language.settings };
  const bench = new Bench({ repo, bugs, project, sandbox: 'bubblewrap' });
  for (const [id, text] of Object.entries(oracles)) bench.write({ [`projects/calc/${id}`]: text });
  return bench.agent('exits', `printf %s ${quote(language.exits)} > ${source}`);
}

describe("each runner's contract, with the real tool and a real install", { concurrency: 2 }, () => {
  for (const language of CASES) {
    test(language.runner, needs('bwrap', ...language.programs), async () => {
      const bench = benchFor(language);
      const { bugs, ran } = await bench.json('arm');
      const reasons = bugs.map(({ reason }) => reason);
      assert.deepEqual(reasons, [null, 'red-at-fix', 'red-at-fix', 'no-tests'], JSON.stringify(bugs, null, 1));
      assert.equal(ran.install, 1);

      const twins = language.repeats ? ['twin', 'twin #2'] : [];
      const expected = [...[language.odd, ...twins].map(language.id), ...(language.parents ?? [])];
      assert.deepEqual(bugs[0].fail_to_pass, expected.sort());
      assert.match(bugs[0].pass_to_pass.join(), /stays/);

      const scored = await bench.approve('--bug', 'whole', '--candidate', 'reference,exits');
      assert.deepEqual(states(scored), { 'whole exits': 'failed', 'whole reference': 'solved' });
    });
  }
});
