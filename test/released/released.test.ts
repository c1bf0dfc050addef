import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { listFiles } from '../../adapters/system/folders.ts';
import { states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { askAll, keyPaths, notesIn, QUESTIONS } from './commands.ts';
import { copyReleasedBench, fixturePath } from './fixture.ts';

// Users have benches like these. If a test here fails, change the code and never the fixture.
const RELEASES = ['c901a1d', 'e9f6188'];

for (const release of RELEASES) {
  describe(`a bench that release ${release} wrote`, needs('bwrap'), () => {
    const expected = JSON.parse(readFileSync(fixturePath(release, 'expected.json'), 'utf8'));
    let folder;
    let answers;

    before(async () => {
      folder = copyReleasedBench(release);
      answers = await askAll(folder);
    });

    test('every cell has the state that the release gave it', () => {
      assert.deepEqual(states(answers.run.json), expected.states);
    });

    test('every attempt keeps its cost', () => {
      const costs = answers.run.json.cells.map((one) => [
        `${one.bug} ${one.candidate}`,
        one.cost_usd,
      ]);
      assert.deepEqual(Object.fromEntries(costs), expected.costs);
    });

    test('no finished attempt is offered to be driven again', () => {
      const { plan, ran } = answers.run.json;
      const offered = plan.cells.map(({ bug, candidate }) => `${bug} ${candidate}`);
      assert.deepEqual([offered, ran.drive], [expected.offered, 0]);
    });

    if (expected.notes) {
      test('flags, reviews and an early stop reach the report', () => {
        assert.deepEqual(notesIn(answers), expected.notes);
      });
    }

    test('no stored file holds a path of the machine that wrote it', () => {
      const bench = fixturePath(release, 'bench');
      for (const path of listFiles(bench)) {
        assert.doesNotMatch(readFileSync(join(bench, path), 'utf8'), /\/(tmp|home|root)\//, path);
      }
    });

    test('no stored file is changed or removed', () => {
      const stored = fixturePath(release, 'bench/dot-artifacts');
      for (const path of listFiles(stored)) {
        const now = readFileSync(join(folder, '.artifacts', path));
        assert.deepEqual(now, readFileSync(join(stored, path)), path);
      }
    });

    for (const question of QUESTIONS) {
      test(`${question} keeps its exit code and every JSON key`, () => {
        const { code, keys } = expected.answers[question];
        const present = new Set(keyPaths(answers[question].json));
        const lost = keys.split(' ').filter((key) => !present.has(key));
        assert.deepEqual({ code: answers[question].code, lost }, { code, lost: [] });
      });
    }
  });
}
