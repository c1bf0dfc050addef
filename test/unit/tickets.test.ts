import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ticketFor } from '../../domain/mining/ticket/compose.ts';

const SOLUTION = {
  sha: 'f'.repeat(40),
  paths: ['src/lib.js'],
  names: ['skipBlanks'],
  oracleText: '',
  ...Object.fromEntries(['fixLines', 'messages', 'oracleLines', 'titles'].map((key) => [key, []])),
};

for (const [message, expected] of Object.entries({
  '0.11.11: fixes #119': '',
  '0.11.11: fixes #119\n\nEmpty input crashes.': 'Empty input crashes.',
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
    const { title, ticket } = ticketFor({}, message, undefined, SOLUTION);
    assert.equal([title, ticket?.trim()].filter(Boolean).join(' | '), expected);
  });
}
