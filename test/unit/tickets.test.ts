import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findInTicket } from '../../domain/audit/in-text.ts';
import { entryIn } from '../../domain/mining/ticket/changelog.ts';
import { ticketFor } from '../../domain/mining/ticket/compose.ts';
import { findExample } from '../../domain/mining/ticket/example.ts';
import { wholeSentences } from '../../domain/mining/ticket/sentences.ts';
import { withBugRemoved } from '../../manifest/edit.ts';

const SOLUTION = {
  sha: 'f'.repeat(40),
  paths: ['src/lib.js'],
  names: ['skipBlanks'],
  needs: { modules: [], members: [], names: [], texts: [], privateUses: [] },
  oracleText: '',
  oracleFiles: new Map([['a.test.js', 'parseQuery']]),
  ...Object.fromEntries(['fixLines', 'oracleLines', 'titles'].map((key) => [key, []])),
};

for (const [message, expected] of Object.entries({
  '0.11.11: fixes #119': '',
  '0.11.11: fixes #119\n\nEmpty input crashes.': 'Empty input crashes.',
  'It crashes\n\n* fix tests\n\n* fixup! fix tests\n\n* fix lint': 'It crashes',
  'It crashes\n\n* on zero\n* on one\n* on two': 'It crashes | On zero | On one | On two',
  'It crashes\n\nIt crashes\n\nHowever, zero works.': 'It crashes | Zero works.',
  'Zero is kept - by [@a-b](https://github.com/a-b) in #4': 'Zero is kept',
  'Fix panic, closes #139': 'Fix panic',
  'Fix #12: empty input crashes (#13, #14)': 'Empty input crashes',
  'Empty input crashes (see https://github.com/a/b/issues/1).': 'Empty input crashes.',
  'Empty input crashes (https://github.com/a/b/pull/2 has more)': 'Empty input crashes',
  'Fix [a crash](https://github.com/a/b/issues/1) [#1]': 'Fix a crash',
  'fix(parser): a value is zero in lib.js, since 0a1b2c3d': 'A value is zero',
  'Empty input crashes\n\nskipBlanks is the cure. It throws\nat once.\n\nFixes a/b#1, #2':
    'Empty input crashes | It throws at once.',
})) {
  test(`${JSON.stringify(message)} gives whole sentences`, () => {
    assert.equal(wholeSentences(message, SOLUTION).join(' | '), expected);
  });
}

const BUG = { auditAllow: [] };
const EXAMPLE = {
  title: 'Unexpected result',
  text: 'To reproduce, call it. Expected: 1. Got: 2.',
  from: 'a.test.js:3',
};

function ticketOf(sources, solution = {}) {
  return ticketFor(BUG, { changelog: '', message: '', ...sources }, { ...SOLUTION, ...solution });
}

for (const [message, title] of Object.entries({
  'Copy the arguments at the top of the function': undefined,
  'push saved items in the right order': undefined,
  'Fixed the crash by copying the list': undefined,
  'Fix innerState being wrong': undefined,
  '[Fix] `parseQuery`: mark the lists that overflow': undefined,
  'query, lists: use a loop, so that it does not hang': undefined,
  'Handle nested lists and add regression tests': undefined,
  'It crashes\n\nBoth branches now truncate the list.': 'It crashes',
  'Error: use of a closed list': 'Error: use of a closed list',
  'Fix parseQuery failing on empty input': 'Fix parseQuery failing on empty input',
  'Use a map\n\nDuplicate keys were lost. This commit keeps them.': 'Duplicate keys were lost.',
})) {
  test(`of ${JSON.stringify(message)}, ${title ? 'the symptom' : 'nothing'} is kept`, () => {
    const entry = ticketOf({ message, example: EXAMPLE });
    assert.deepEqual(
      [entry.title, entry.ticket, entry.ticket_source, entry.needs_review],
      [title ?? EXAMPLE.title, `${EXAMPLE.text}\n`, title ? 'commit' : 'observed', undefined],
    );
  });
}

test('sentences of several paragraphs do not run together', () => {
  const { ticket } = ticketOf({
    message: 'It crashes\n\nZero fails\n\nOne hangs',
    example: EXAMPLE,
  });
  assert.match(ticket, /^Zero fails\. One hangs\.\n/);
});

test('beside an example, only the start of a long message is kept', () => {
  const causes = [1, 2, 3].map((step) => `Step ${step} fails${' and then fails'.repeat(15)}.`);
  const message = ['It crashes', ...causes].join('\n\n');
  const steps = (sources) => ticketOf({ message, ...sources }).ticket.match(/Step \d/g);
  assert.deepEqual(steps({ example: EXAMPLE }), ['Step 1']);
  assert.deepEqual(steps({}), ['Step 1', 'Step 2', 'Step 3']);
});

test('an issue comes before a changelog, and that before the commit', () => {
  const sources = { message: 'It crashes.', changelog: 'It no longer hangs.', example: EXAMPLE };
  const issue = { title: 'It is slow', body: 'With ten items it takes an hour.' };
  assert.equal(ticketOf(sources).ticket_source, 'changelog');
  assert.equal(ticketOf({ ...sources, issue }).ticket, `${issue.body}\n`);
});

for (const [message, reason] of Object.entries({
  'Replace the regular expression with a loop over the characters': /dictates the change: "Replace/,
  'The innerState of a list is lost on empty input. Copy it first.': /the change: "Copy it first/,
  'Second attempt at dates and times in the parser': /does not say what goes wrong/,
})) {
  test(`with no example, "${message}" is marked`, () => {
    const entry = ticketOf({ message });
    assert.equal(entry.needs_review, 'true');
    assert.match(entry.review_reason, reason);
  });
}

test('such a ticket that is in a manifest already gets only a warning', () => {
  const bug = { title: 'Replace the pattern with a loop', ticket: '', ticketSource: 'commit' };
  const findings = findInTicket(bug, SOLUTION).map(({ name, severity }) => [name, severity]);
  assert.deepEqual(findings, [['dictates-change', 'warns']]);
});

test('a new name and message that the oracle needs are stated', () => {
  const needs = { ...SOLUTION.needs, names: ['skipBlanks'], texts: ['no input given'] };
  const solution = { needs };
  assert.match(
    ticketOf({ example: EXAMPLE }, solution).ticket,
    /`skipBlanks`[\s\S]*`no input given`/,
  );
});

test("the audit allows the example's lines of the oracle, and no other", () => {
  const lines = ['assert.equal(parse("a"), 1)', 'assert.equal(parse("b"), 2)'];
  const solution = {
    ...SOLUTION,
    oracleLines: lines,
    oracleFiles: new Map([['a.js', lines.join('\n')]]),
  };
  const blocked = (ticket) =>
    findInTicket(
      { title: 'Parsing a letter fails', ticket, exampleFrom: ['a.js:1'], reviewed: true },
      solution,
    ).map(({ name }) => name);
  assert.deepEqual([blocked(lines[0]), blocked(lines.join('\n'))], [[], ['oracle-text']]);
});

for (const [kind, added, expected] of [
  [
    'reStructuredText',
    'Version 1.2\n-----------\n\n-   :func:`~a.b` keeps ``0`` as\n    it is. :issue:`1`',
    '`b` keeps `0` as it is.',
  ],
  ['Markdown', '## Unreleased\r\n### Fixed\r\n* Zero is kept.\r', 'Zero is kept.'],
  ['a changeset', '---\n"@a/b": patch\n---\n\nZero is kept.', 'Zero is kept.'],
  ['two paragraphs', '- Zero is kept\n\n  It was\n  lost.', 'Zero is kept\n\nIt was lost.'],
  ['a whole release', '- a\n- b\n- c\n- d', ''],
]) {
  test(`a changelog's entry is read from ${kind}`, () => assert.equal(entryIn(added), expected));
}

test('removing a bug keeps the comment above it', () => {
  const text = 'bugs:\n  - id: a\n  # From 2020\n  - id: b\n  - id: c\n';
  assert.equal(withBugRemoved(text, 'b'), text.replace('  - id: b\n', ''));
});

test('the example is of the test that is nearest to what the fix says, not the shortest', async () => {
  const source = `def test_repr():
    assert show() == 1
def test_teardown_errors():
    assert close_everything() == 2
`;
  const failures = [
    ['test_repr', 2],
    ['test_teardown_errors', 4],
  ].map(([name, line]) => ({
    id: `t.py::${name}`,
    message: 'no',
    trace: `t.py:${line}`,
  }));
  const arming = { failures, proof: { fail_to_pass: failures.map(({ id }) => id) } };
  const solution = { ...SOLUTION, oracleFiles: new Map([['t.py', source]]) };
  assert.match((await findExample(arming, solution, 'All teardown runs')).text, /close_everything/);
});
