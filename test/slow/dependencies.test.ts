import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { nodeTest } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { checkVerdicts, edit, put } from '../rig/verdicts.ts';

// is-number 2 takes a space for a number, and 7 does not.
const declaring = (version) => JSON.stringify({ dependencies: { 'is-number': version } });
const jsCode = (sign, check) => `const isNumber = require('is-number');
exports.add = (a, b) => a ${sign} b;\nexports.isBlank = (n) => ${check};\n`;
const BLANK = ['blank', "lib.isBlank(' ')"];

const JAVASCRIPT = {
  runner: 'node-test',
  before: {
    'package.json': declaring('2.1.0'),
    'lib.js': jsCode('-', 'isNumber(n)'),
    'test/a.test.js': nodeTest(BLANK),
  },
  after: {
    'package.json': declaring('7.0.0'),
    'lib.js': jsCode('+', '!isNumber(n)'),
    'test/a.test.js': nodeTest(BLANK, ['adds', 'lib.add(2, 3) === 5']),
  },
  oracle: ['test/a.test.js'],
  attempts: {
    'works with the package that it was given': {
      does: [edit('a - b', 'b + a', 'lib.js')],
      is: 'solved',
    },
    "works with the real fix's": {
      does: [put('lib.js', jsCode('+', '! isNumber(n)'))],
      is: 'solved',
    },
    'works with neither': { does: [put('lib.js', jsCode('+', 'false'))], is: 'partial' },
  },
};

const goCode = (sign) => `package calc\nfunc Add(a, b int) int { return a ${sign} b }\n`;

const GO = {
  runner: 'go',
  before: { 'go.mod': 'module calc\n\ngo 1.21\n\n// Packages.\n', 'calc.go': goCode('-') },
  after: {
    'go.mod': 'module calc\n\ngo 1.21\n\n// Packages.\nrequire github.com/google/uuid v1.6.0\n',
    'go.sum': `github.com/google/uuid v1.6.0 h1:NIvaJDMOsjHA8n1jAhLSgzrAzy1Hgr+hNrb57e+94F0=
github.com/google/uuid v1.6.0/go.mod h1:TIyPZe4MgqvfeYDBFedMoGGpEw/LqOeaOT+nhxU+yHo=\n`,
    'calc.go': goCode('+'),
    'calc_test.go': `package calc\nimport ("testing"; "github.com/google/uuid")
func TestAdd(t *testing.T) { if Add(len(uuid.Nil), 1) != 17 { t.Fail() } }\n`,
  },
  oracle: ['calc_test.go'],
  attempts: {
    'lacks a module that the oracle needs': {
      does: [edit('a - b', 'b + a', 'calc.go')],
      is: 'solved',
    },
    'lacks it, and raises the language level': {
      does: [
        edit('1.21', '1.22', 'go.mod'),
        edit('return a - b', 'for range b { a++ }; return a', 'calc.go'),
      ],
      is: 'solved',
    },
  },
};

describe('a real fix that changes the dependencies', { concurrency: 2 }, () => {
  test('in JavaScript', needs('bwrap', 'npm'), async (t) => {
    const bench = await checkVerdicts(t, JAVASCRIPT);
    await t.test('a test that only the new package turns RED is not fail-to-pass', async () => {
      assert.deepEqual((await bench.json('arm')).bugs[0].fail_to_pass, ['test/a.test.js::adds']);
    });
  });

  test('in Go', needs('bwrap', 'go'), (t) => checkVerdicts(t, GO));
});
