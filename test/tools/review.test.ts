import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { Bench } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';
import { Terminal } from '../rig/terminal.ts';

const MANIFEST = 'projects/calc/manifest.yaml';

/** b1 has a paid attempt, b2 is marked, and b3 is a copy of b2 with no mark. */
async function benchToReview() {
  const bench = Bench.calc({ count: 2, project: { suite: false } }).agent('good');
  bench.bugs.push({ ...bench.bugs[1], id: 'b3' });
  for (const bug of bench.bugs) bug.ticket_source = 'commit';
  Object.assign(bench.bugs[1], { needs_review: true, review_reason: 'It is vague.' });
  await bench.runAll('--bug', 'b1');
  bench.frozen = true;
  bench.write({ [MANIFEST]: `# My note\n${bench.read(MANIFEST)}` });
  return { bench, bugs: () => parse(bench.read(MANIFEST)).bugs };
}

test('reviewing tickets', needs('tmux'), async (t) => {
  const { bench, bugs } = await benchToReview();

  await t.test('off a terminal, it lists them, the marked first', async () => {
    assert.match((await bench.cli('review')).stdout, /^b2 +marked.*\n +It is vague\.\nb1 +unread/);
  });

  const folder = scratch();
  const willWrite = (text) => write(folder, { 'next.md': text });
  const env = { ...bench.variables, VISUAL: '', EDITOR: `cp '${join(folder, 'next.md')}'` };
  const terminal = new Terminal(bench.folder, ['review', '--sandbox', 'none'], { env });
  t.after(() => terminal.close());

  await t.test('a ticket stands beside its failing tests and its real fix', async () => {
    await terminal.shows(/b2 +marked[\s\S]*halves an even number[\s\S]*The real fix/);
    assert.match(terminal.screen(), /Half of eight[\s\S]*\+exports\.half/);
  });

  await t.test(
    'an edit that gives the fix away is kept, marked, and cannot be accepted',
    async () => {
      willWrite('# Halving is wrong\nIt is in lib.js somewhere, I think.');
      terminal.keys('e');
      await terminal.shows(/names lib\.js[\s\S]*the audit blocks it/);
      terminal.keys('a');
      await terminal.shows(/Edit it, or waive/);
      assert.match(bugs()[1].review_reason, /names lib\.js/);
    },
  );

  await t.test('a good edit is accepted', async () => {
    willWrite('# Halving is wrong\r\n\r\nHalf of ten gives twenty.\r\n');
    terminal.keys('e');
    await terminal.shows(/the audit passes/);
    terminal.keys('a');
    await terminal.shows(/b1 +unread/);
    const { title, ticket, ticket_source, reviewed, needs_review } = bugs()[1];
    assert.deepEqual(
      [title, ticket, ticket_source, reviewed, needs_review],
      ['Halving is wrong', 'Half of ten gives twenty.\n', 'manual', true, undefined],
    );
  });

  await t.test('it warns before an edit that makes a paid attempt stale', async () => {
    terminal.keys('e');
    await terminal.shows(/makes 1 paid attempt stale/);
    terminal.keys('n');
    await terminal.shows(/a accept/);
    terminal.keys('a');
    await terminal.shows(/b3 +unread/);
    assert.equal((await bench.json('status', '--bug', 'b1')).cells[0].quality, 'solved');
  });

  await t.test('a dropped bug leaves the manifest, and the comments stay', async () => {
    terminal.keys('d');
    await terminal.shows(/That was the\s+last/);
    terminal.keys('q');
    await terminal.shows(/2 accepted, 1 dropped[\s\S]*exit 0/);
    assert.deepEqual(
      bugs().map(({ id }) => id),
      ['b1', 'b2'],
    );
    assert.match(bench.read(MANIFEST), /^# My note/);
  });
});

test('tickets are made anew only where no attempt rests on them', needs('tmux'), async (t) => {
  const { bench, bugs } = await benchToReview();

  await t.test('by --refresh-tickets', async () => {
    const { refreshed, kept } = await bench.json('mine', '--refresh-tickets');
    assert.deepEqual([refreshed, kept.attempted], [['b2', 'b3'], ['b1']]);
    assert.match(bugs()[1].ticket, /lib\.half\(8\) === 4/);
  });

  await t.test('by an agent, which is told the failure, after approval on the screen', async () => {
    const command =
      "grep -q 'To reproduce' && printf 'Use a division\nIt is the right operator here.' > TICKET.md";
    bench.write({
      'candidates.yaml': JSON.stringify({ candidates: [{ key: 'writer', command }] }),
    });
    const args = ['mine', '--write-tickets', 'writer', '--sandbox', 'none'];
    const terminal = new Terminal(bench.folder, args, { env: bench.variables });
    t.after(() => terminal.close());
    await terminal.shows(/Review: 2 drives[\s\S]*y approve/);
    terminal.keys('y');
    await terminal.shows(/Wrote 2 of 2 tickets/);
    assert.deepEqual([bugs()[1].title, bugs()[1].needs_review], ['Use a division', undefined]);
  });

  await t.test('a doubt about its wording puts a ticket first in the review', async () => {
    const [{ bug, state, remarks }] = (await bench.json('review')).tickets;
    assert.deepEqual([bug, state], ['b2', 'unread']);
    assert.match(remarks.join(), /may dictate the change/);
  });
});
