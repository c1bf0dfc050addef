import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import fc from 'fast-check';
import { fillCommand } from '../../adapters/text/shell.ts';

const TEMPLATES = [
  'printf %s {match}',
  'printf %s "{match}"',
  "printf %s '{match}'",
  `: "it's" \\" '\\'; printf %s "$(printf %s "{match}")"`,
];

test('a placeholder reaches the command as text, however it is quoted', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'a "\'`$\\|*;(){}é', '{target}', '$&'),
    maxLength: 12,
  });
  const property = fc.property(fc.constantFrom(...TEMPLATES), text, (template, match) => {
    const command = fillCommand(template, { match: [match], target: ['t'] });
    assert.equal(execFileSync('sh', ['-c', command], { encoding: 'utf8' }), match);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
