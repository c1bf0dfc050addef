import { describe, test } from 'node:test';
import { needs } from '../rig/cli.ts';
import { checkVerdicts, edit, put } from '../rig/verdicts.ts';

const LIMIT = '/// ```\n/// assert_eq!(calc::limit(), 5);\n/// ```\npub fn limit() -> i32 { 5 }\n';
const rustCode = (sign) => `pub fn add(a: i32, b: i32) -> i32 { a ${sign} b }\n`;
const RUST_FIX = edit('a - b', 'b + a', 'src/lib.rs');

const RUST = {
  runner: 'cargo',
  before: {
    'Cargo.toml': '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': rustCode('-') + LIMIT,
  },
  after: {
    'src/lib.rs': rustCode('+') + LIMIT,
    'tests/add.rs': '#[test] fn five() { assert_eq!(calc::add(2, 3), 5); }',
  },
  oracle: ['tests/add.rs'],
  attempts: {
    'edits a doctest to hide a regression': {
      does: [RUST_FIX, edit(' 5', ' 6', 'src/lib.rs')],
      is: 'partial',
    },
    'deletes a doctest that would pass': {
      does: [RUST_FIX, "sed -i '/^\\/\\/\\//d' src/lib.rs"],
      is: 'solved',
    },
    'moves a function with its doctest': {
      does: [
        put('src/room.rs', LIMIT),
        put('src/lib.rs', `${rustCode('+')}mod room;\npub use room::limit;\n`),
      ],
      is: 'solved',
    },
  },
};

const pyCode = (sign, sum) => `def add(a, b):
    """
    >>> add(1, 1)
    ${sum}
    """
    return a ${sign} b

def limit():
    """
    >>> limit()
    5
    """
    return 5

def name():
    return 'calc'
`;
const PY_FIX = edit('a - b', 'b + a', 'calc.py');

const PYTHON = {
  runner: 'pytest',
  before: {
    'pytest.ini': '[pytest]\naddopts = --doctest-modules --doctest-glob=*.rst\n',
    'calc.py': pyCode('-', 0),
    'guide.rst': ">>> import calc\n>>> calc.name()\n'calc'\n",
  },
  after: {
    'calc.py': pyCode('+', 2),
    'test_add.py': 'import calc\ndef test_add():\n    assert calc.add(2, 3) == 5\n',
  },
  oracle: ['test_add.py'],
  attempts: {
    'leaves a doctest that the real fix brought up to date': { does: [PY_FIX], is: 'solved' },
    'edits a doctest to hide a regression': {
      does: [PY_FIX, edit(' 5', ' 6', 'calc.py')],
      is: 'partial',
    },
    "edits a guide's example to hide one": {
      does: [PY_FIX, edit("'calc'", "'other'", 'calc.py guide.rst')],
      is: 'partial',
      ignored: ['guide.rst'],
    },
  },
};

describe('doctests', { concurrency: 2 }, () => {
  test('in Rust', needs('bwrap', 'cargo'), (t) => checkVerdicts(t, RUST));
  test('in Python', needs('bwrap', 'python3'), (t) => checkVerdicts(t, PYTHON));
});
