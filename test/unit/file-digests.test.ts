import assert from 'node:assert/strict';
import { test } from 'node:test';
import { closeEntry, NO_CHANGE, openEntry } from '../../domain/attempt/record.ts';
import { exactFileDigests } from '../../domain/bench/candidates.ts';
import { readCellState } from '../../domain/evidence/cell-state.ts';
import { pinPortableDigests } from '../../domain/evidence/exact-digests.ts';
import { agentClaim, loadCells, storeAttempt } from '../rig/ledger.ts';
import { scratch, write } from '../rig/repo.ts';

const FILES = { 'brief.md': 'Be\nbrief.\n', 'tool/data': '\0\n', 'tool/.git/HEAD': 'one' };

/** `load` edits the candidate's files, and gives its cell as the next command would see it. */
function candidateWithFiles() {
  const folder = scratch();
  const candidate = { mount: [`${folder}/tool`], files: { 'AGENTS.md': `${folder}/brief.md` } };
  let root;
  return async function load(edits) {
    write(folder, edits);
    const [cell] = await loadCells({ root, candidate });
    root = cell.bench.root;
    return cell;
  };
}

for (const [title, edits, needsDrive] of [
  ['CRLF line ends cost no drive', { 'brief.md': 'Be\r\nbrief.\r\n' }, false],
  ['a fetch in a mounted checkout costs no drive', { 'tool/.git/FETCH_HEAD': 'two' }, false],
  ['an edit to a text does', { 'brief.md': 'Be brief.\n' }, true],
  ['a carriage return in a binary file does', { 'tool/data': '\0\r\n' }, true],
]) {
  test(title, async () => {
    const load = candidateWithFiles();
    storeAttempt(await load(FILES));
    assert.equal(readCellState(await load(edits)).needsDrive, needsDrive);
  });
}

test('an attempt that is keyed by the exact digests', async (t) => {
  const load = candidateWithFiles();
  const cell = await load({ ...FILES, 'brief.md': 'Be\r\nbrief.\r\n' });
  const claim = agentClaim(cell);
  Object.assign(claim.key.inputs, exactFileDigests(cell.candidate));
  closeEntry(openEntry(cell, claim), claim, { ended: 'finished' }, NO_CHANGE);
  const needsDrive = async (edits) => readCellState(await load(edits)).needsDrive;

  await t.test('is current', async () => assert.equal(await needsDrive({}), false));

  await t.test('stays so after a fetch, and with other line ends', async () => {
    pinPortableDigests(await load({}));
    assert.equal(await needsDrive({ ...FILES, 'tool/.git/FETCH_HEAD': 'two' }), false);
  });

  await t.test('is stale after an edit', async () => {
    assert.equal(await needsDrive({ 'tool/data': 'other' }), true);
  });
});
