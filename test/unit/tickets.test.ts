import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findInTicket } from '../../domain/audit/in-text.ts';
import { entryIn } from '../../domain/mining/ticket/changelog.ts';
import { ticketFor } from '../../domain/mining/ticket/compose.ts';
import { findExamples } from '../../domain/mining/ticket/example.ts';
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
  'Empty input crashes. Thanks @someone!': 'Empty input crashes.',
  'Empty input crashes\n\ncc: #12': 'Empty input crashes',
  'fix(parser): a value is zero in lib.js, since 0a1b2c3d': 'parser: a value is zero',
  'Empty input crashes\n\nskipBlanks is the cure. It throws\nat once.\n\nFixes a/b#1, #2':
    'Empty input crashes | It throws at once.',
})) {
  test(`${JSON.stringify(message)} gives whole sentences`, () => {
    assert.equal(wholeSentences(message, SOLUTION).join(' | '), expected);
  });
}

const BUG = { kind: 'fix', auditAllow: [] };
const EXAMPLE = {
  title: 'Unexpected result',
  text: 'To reproduce, call it. Expected: 1. Got: 2.',
  from: ['a.test.js:3'],
};

function ticketOf({ kind = 'fix', ...sources }, solution = {}) {
  const all = { changelog: '', message: '', documentation: [], ...sources };
  return ticketFor({ ...BUG, kind }, all, { ...SOLUTION, ...solution });
}

for (const [message, title] of Object.entries({
  '': undefined,
  'Copy the arguments at the top': 'Copy the arguments at the top',
  'fix(serve): fall through to the next handler': 'serve: fall through to the next handler',
  'Merge loses nested keys': 'Merge loses nested keys',
  'It crashes\n\nBoth branches now truncate the list.': 'It crashes',
  'Error: use of a closed list': 'Error: use of a closed list',
  'Fix parseQuery failing on empty input': 'Fix parseQuery failing on empty input',
  'Use a map\n\nDuplicate keys were lost. This commit keeps them.': 'Duplicate keys were lost.',
})) {
  test(`of ${JSON.stringify(message)}, ${title ? 'the description' : 'nothing'} is kept`, () => {
    const entry = ticketOf({ message, examples: EXAMPLE });
    assert.deepEqual(
      [entry.title, entry.ticket, entry.ticket_source, entry.needs_review],
      [title ?? EXAMPLE.title, `${EXAMPLE.text}\n`, title ? 'commit' : 'observed', undefined],
    );
  });
}

test('sentences of several paragraphs do not run together', () => {
  const { ticket } = ticketOf({
    message: 'It crashes\n\nZero fails\n\nOne hangs',
    examples: EXAMPLE,
  });
  assert.match(ticket, /^Zero fails\. One hangs\.\n/);
});

test('beside an example, only the start of a long message is kept', () => {
  const causes = [1, 2, 3].map((step) => `Step ${step} fails${' and then fails'.repeat(25)}.`);
  const message = ['It crashes', ...causes].join('\n\n');
  const steps = (sources) => ticketOf({ message, ...sources }).ticket.match(/Step \d/g);
  assert.deepEqual(steps({ examples: EXAMPLE }), ['Step 1']);
  assert.deepEqual(steps({}), ['Step 1', 'Step 2', 'Step 3']);
});

test('an issue comes before a changelog, and that before the commit', () => {
  const sources = { message: 'It crashes.', changelog: 'It no longer hangs.', examples: EXAMPLE };
  const issue = { title: 'It is slow', body: 'With ten items it takes an hour.' };
  assert.equal(ticketOf(sources).ticket_source, 'changelog');
  assert.equal(ticketOf({ ...sources, issue }).ticket, `${issue.body}\n`);
});

for (const message of [
  'Sort order is wrong for dates before 1970',
  'Die Sortierung stimmt bei Daten vor 1970 nicht',
  'Replace the regular expression with a loop over the characters',
]) {
  test(`with no example, "${message}" is the title, and is not marked`, () => {
    const { title, needs_review } = ticketOf({ message });
    assert.deepEqual([title, needs_review], [message, undefined]);
  });
}

test('a ticket that says nothing is marked', () => {
  assert.match(ticketOf({ message: 'Fixes #12' }).review_reason, /says too little/);
});

test("a feature's ticket has its intent, and its documentation less what would leak", () => {
  const documentation = ['Pass `trim` to drop blanks.', 'It does `text = text.trim()`.'];
  const { title, ticket, needs_review } = ticketOf(
    { kind: 'feature', message: 'feat: add an option to trim', documentation, examples: EXAMPLE },
    { fixLines: ['text = text.trim()'] },
  );
  assert.deepEqual([title, needs_review], ['Add an option to trim', undefined]);
  assert.match(ticket, /Pass `trim` to drop blanks\.\n```\n\nTo reproduce/);
});

test('a ticket that may dictate the change gets only a warning', () => {
  const bug = { title: 'Replace the pattern with a loop', ticket: '', ticketSource: 'commit' };
  const findings = findInTicket(bug, SOLUTION).map(({ name, severity }) => [name, severity]);
  assert.deepEqual(findings, [['dictates-change', 'warns']]);
});

test('a new name and message that the oracle needs are stated', () => {
  const needs = { ...SOLUTION.needs, names: ['skipBlanks'], texts: ['no input given'] };
  const solution = { needs };
  assert.match(
    ticketOf({ examples: EXAMPLE }, solution).ticket,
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

test('the first example is of the test that is nearest to what the fix says, not the shortest', async () => {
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
  const sources = { kind: 'fix', arming, solution, before: new Map(), told: 'All teardown runs' };
  assert.match((await findExamples(sources)).text, /^To reproduce:\s+```py\nclose_everything/);
});

test("a feature's pull request tells its intent, without its form", () => {
  const body = '<!-- Say why -->\n### Why\nBlanks get in the way.\n\n- [x] I read the guide';
  const issue = { title: 'Add trimming', body, isPullRequest: true };
  const { title, ticket } = ticketOf({ kind: 'feature', message: 'Add trimming (#5)', issue });
  assert.deepEqual([title, ticket], ['Add trimming', 'Blanks get in the way.\n']);
});

test("a feature's issue is followed by what was decided, and by the examples", () => {
  const issue = { title: 'Blanks get in the way', body: 'Could they go?' };
  const sources = { kind: 'feature', message: 'Add an option', issue, examples: EXAMPLE };
  assert.equal(
    ticketOf(sources).ticket,
    `Could they go?\n\nWhat was decided: Add an option.\n\n${EXAMPLE.text}\n`,
  );
});

test('the module of a new name is stated, though an example has the name', () => {
  const members = [
    { name: 'LIMIT', signature: 'LIMIT', owner: '', path: 'limits.py', isNew: true },
  ];
  const examples = { ...EXAMPLE, text: 'For example, count() gives LIMIT.' };
  const { ticket } = ticketOf({ examples }, { needs: { ...SOLUTION.needs, members } });
  assert.match(ticket, /In `limits\.py`:\n {2}- `LIMIT`\n$/);
});
