import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { syntaxFor } from '../../adapters/ecosystems/index.ts';

/** For each move and test file: a text, and that text once it has followed. One alone stays. */
const CASES = {
  'src/sum.js src/util/total.js test/a.js': [
    ["import { sum } from '../src/sum.js'", "import { sum } from '../src/util/total.js'"],
    ["require('../src/sum')", "require('../src/util/total')"],
    ["vi.mock('@/sum')", "vi.mock('@/util/total')"],
    ["test('sum', () => read('./sum.js'))"],
  ],
  'src/sum.ts src/util/sum.ts src/sum.test.ts': [
    ["from './sum.js'", "from './util/sum.js'"],
    ["from '@/sum'", "from '@/util/sum'"],
  ],
  'src/pkg/_sum.py src/pkg/util/_total.py tests/test_a.py': [
    ['from pkg._sum import add', 'from pkg.util._total import add'],
    ['patch("pkg._sum.add")', 'patch("pkg.util._total.add")'],
    ['from pkg import a, _sum', 'from pkg import a; from pkg.util import _total as _sum'],
    ['from .. import (\n  _sum as s,\n)', 'from ..util import _total as s'],
    ['from other import _sum, _summary'],
  ],
  'pkg/util/sum.py pkg/sum.py test_a.py': [
    ['from pkg.util import sum', 'from pkg import sum as sum'],
  ],
  'calc.py total.py test_a.py': [
    ['import calc\nfrom calc import add', 'import total as calc\nfrom total import add'],
  ],
  'internal/sum/a.go internal/math/total/a.go a_test.go': [
    ['import "x.io/m/internal/sum"', 'import sum "x.io/m/internal/math/total"'],
    ['import (\n\ts "x.io/m/internal/sum"\n)', 'import (\n\ts "x.io/m/internal/math/total"\n)'],
  ],
  'src/sum.rs src/util/sum.rs src/lib.rs': [
    ['use crate::sum; sum::add()', 'use crate::util::sum; sum::add()'],
  ],
  'src/sum.rs src/total.rs src/lib.rs': [
    ['let sum = super::sum::add(); sum;', 'let sum = super::total::add(); sum;'],
  ],
  'src/main/java/a/Sum.java src/main/java/a/b/Sum.java src/test/java/a/SumTest.java': [
    ['package a; class T { Sum s; }', 'package a; import a.b.Sum; class T { Sum s; }'],
    [
      'package a; import static a.Sum.add;',
      'package a; import a.b.Sum; import static a.b.Sum.add;',
    ],
    ['package a; class T { Summary s; }'],
  ],
};

for (const [paths, texts] of Object.entries(CASES)) {
  const [from, to, path] = paths.split(' ');
  const follow = (text) =>
    syntaxFor(path).followMove(text, { from, to }, { from: path, to: path, paths: [to] });

  describe(`once ${from} has moved to ${to}`, () => {
    for (const [text, followed = text] of texts) {
      test(JSON.stringify(text), () => {
        assert.deepEqual([follow(text), follow(followed)], [followed, followed]);
      });
    }
  });
}
