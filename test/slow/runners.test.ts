import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parse } from 'yaml';
import { quote } from '../../adapters/text/shell.ts';
import { notesFor } from '../../domain/mining/notes.ts';
import { Bench, states, TICKETS } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';
import { CASES } from './runner-cases.ts';

function benchFor(language) {
  const { source, code, tests, target } = language;
  const repo = new Repo();
  repo.commit({
    ...language.files,
    [source]: code('-'),
    [language.bystander]: tests([['stays', 'green']], 'Other'),
  });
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
  const oracles = {
    whole,
    fails: tests([['fails', 'broken']], 'Add'),
    unloadable: `${whole}\n)(`,
    filtered: whole,
  };
  const bugs = Object.keys(oracles).map((id) => ({
    id,
    fix_sha,
    ticket: TICKETS.b1,
    oracle_test: id,
  }));
  bugs[3].oracle_match = 'nothinglikeit';
  const project = {
    runner: language.runner,
    oracle: { target, inject: 'write' },
    notes: notesFor({ runner: language.runner, ...language.settings }),
    ...language.settings,
  };
  const bench = new Bench({ repo, bugs, project, sandbox: 'bubblewrap' });
  for (const [id, text] of Object.entries(oracles)) bench.write({ [`projects/calc/${id}`]: text });
  return bench.agent('exits', `printf %s ${quote(language.exits)} > ${source}`);
}

function failingTestsOf(language) {
  const twins = language.repeats ? ['twin', 'twin #2'] : [];
  const ids = [language.odd, ...twins].map(language.id);
  return [...ids, ...(language.parents ?? [])].sort();
}

/** [what the oracle is like, the reason why it is rejected], in the order of the bugs. */
const ARMING = [
  ['a sound oracle is armed', null],
  ['an oracle that fails with the fix is rejected', 'red-at-fix'],
  ['an oracle that does not load is rejected', 'red-at-fix'],
  ['a filter that matches no test is rejected', 'no-tests'],
];

async function testContract(t, language) {
  const bench = benchFor(language);
  const { bugs, ran } = await bench.json('arm');
  assert.equal(bugs.length, ARMING.length);

  await t.test('the command in its notes works for an agent', async () => {
    const { agent_tests: tried, errors } = await bench.json('preflight');
    assert.equal(tried[0]?.status, 'proved', JSON.stringify([tried, errors]));
  });

  for (const [index, [title, reason]] of ARMING.entries()) {
    const bug = bugs[index];
    await t.test(title, () => assert.equal(bug.reason, reason, JSON.stringify(bug, null, 1)));
  }

  await t.test('the bugs share one install', () => assert.equal(ran.install, 1));

  await t.test('the failing tests are named exactly', () => {
    assert.deepEqual(bugs[0].fail_to_pass, failingTestsOf(language));
  });

  await t.test('the other tests must keep passing', () => {
    assert.match(bugs[0].pass_to_pass.join(), /stays/);
  });

  await t.test('a ticket gets the failure, and no title or path', async () => {
    bench.bugs[0].ticket_source = 'commit';
    await bench.json('mine', '--refresh-tickets', '--bug', 'whole');
    const { ticket } = parse(bench.read('projects/calc/manifest.yaml')).bugs[0];
    assert.match(ticket, /add\(2, 3\)[\s\S]*Expected: /i);
    assert.doesNotMatch(ticket, /twin|adds\[|_test|\.test|Test\b/);
  });

  await t.test('the real fix is solved, and code that exits early is not', async () => {
    const scored = await bench.runAll('--bug', 'whole', '--candidate', 'reference,exits');
    assert.deepEqual(states(scored), { 'whole exits': 'failed', 'whole reference': 'solved' });
  });
}

describe("each runner's contract, with the real tool and a real install", {
  concurrency: 2,
}, () => {
  for (const language of CASES) {
    const options = needs('bwrap', ...language.programs);
    test(language.runner, options, (t) => testContract(t, language));
  }
});
