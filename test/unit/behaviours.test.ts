import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findBehaviours } from '../../domain/mining/ticket/behaviours.ts';

function behavioursOf(path, before, after, leftOut) {
  const oracleFiles = new Map([[path, after]]);
  const solution = { sha: 'f'.repeat(40), oracleFiles, fixLines: [], oracleLines: [] };
  return findBehaviours(solution, new Map([[path, before]]), leftOut);
}

const python = (name, value) => `def ${name}():\n    assert total(cart) == ${value}\n`;

test('the tests that a commit adds or changes are told of, and no others', async () => {
  const before = python('test_it_sums_two_prices', 1) + python('test_it_sums_no_prices', 0);
  const after = before.replace('1', '2') + python('test_it_rounds_to_cents', 3);
  assert.deepEqual(await behavioursOf('test_a.py', before, after), [
    'sums two prices',
    'rounds to cents',
  ]);
});

test('a test that does not judge is not told of', async () => {
  const after = python('test_it_rounds_to_cents', 3);
  const leftOut = ['test_a.py::test_it_rounds_to_cents'];
  assert.deepEqual(await behavioursOf('test_a.py', '', after, leftOut), []);
});

test('a name in camel case is put in words, and a short one says nothing', async () => {
  const after = `package a
func TestKeepsURLQuery(t *testing.T) {}
func TestParse(t *testing.T) {}`;
  assert.deepEqual(await behavioursOf('a_test.go', '', after), ['keeps URL query']);
});
