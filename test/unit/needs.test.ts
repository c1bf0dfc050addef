import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Repository } from '../../adapters/git/repository.ts';
import { readNeeds } from '../../domain/audit/needs.ts';
import { findUnfairness } from '../../domain/audit/untold.ts';
import { withInterface } from '../../domain/mining/ticket/interface.ts';
import { Repo } from '../rig/repo.ts';

function needsOf({ before, source, oracle, leftOut }) {
  const repo = new Repo();
  const baseline = repo.commit(before);
  return readNeeds(new Repository(join(repo.folder, '.git')), {
    baseline,
    source: new Map(Object.entries(source)),
    oracle: new Map(Object.entries(oracle)),
    leftOut,
  });
}

const told = (needs) => withInterface({ title: '', ticket: '' }, { needs }).ticket;
const signatures = ({ members }) => members.map(({ signature }) => signature);

const ADDITIONS = {
  TypeScript: {
    before: { 'src/cart.ts': 'export const empty = [];\n' },
    source: {
      'src/cart.ts': `export const empty = [];
function roundCents(sum: number) { return Math.round(sum); }
export function totalOf(prices: number[], tax = 0): number {
  return roundCents(prices.length + tax);
}
export function unusedByTests() {}
`,
    },
    oracle: {
      'test/cart.test.ts': `import { totalOf } from '../src/cart.ts';
test('sums', () => { expect(totalOf([1])).toBe(1); });
`,
    },
    signatures: ['export function totalOf(prices: number[], tax = 0): number'],
  },
  Python: {
    before: { 'shop/cart.py': 'class Cart:\n    pass\n' },
    source: {
      'shop/cart.py': `class Cart:
    def total_of(
        self,
        tax: int = 0,  # in percent
    ) -> int:
        return tax
`,
    },
    oracle: {
      'tests/test_cart.py':
        'from shop.cart import Cart\n\ndef test_sums():\n    assert Cart().total_of() == 0\n',
    },
    signatures: ['def total_of(self, tax: int = 0) -> int'],
  },
  Go: {
    before: { 'cart/cart.go': 'package cart\n\ntype Cart struct{}\n' },
    source: {
      'cart/cart.go':
        'package cart\n\ntype Cart struct{}\n\nfunc (c *Cart) TotalOf(tax int) (int, error) {\n\treturn tax, nil\n}\n',
    },
    oracle: {
      'cart/cart_test.go':
        'package cart\n\nfunc TestSums(t *testing.T) {\n\t(&Cart{}).TotalOf(1)\n}\n',
    },
    signatures: ['func (c *Cart) TotalOf(tax int) (int, error)'],
  },
  Rust: {
    before: { 'src/lib.rs': 'pub struct Cart;\n' },
    source: {
      'src/lib.rs':
        'pub struct Cart;\nimpl Cart {\n    pub fn total_of(&self, tax: u32) -> u32 {\n        tax\n    }\n}\n',
    },
    oracle: {
      'tests/cart.rs': 'use shop::Cart;\n#[test]\nfn sums() {\n    Cart.total_of(1);\n}\n',
    },
    signatures: ['pub fn total_of(&self, tax: u32) -> u32'],
  },
  Java: {
    before: { 'src/main/java/Cart.java': 'public class Cart {\n}\n' },
    source: {
      'src/main/java/Cart.java':
        'public class Cart {\n  public int totalOf(int tax) {\n    return tax;\n  }\n}\n',
    },
    oracle: {
      'src/test/java/CartTest.java':
        'class CartTest {\n  @Test\n  void sums() {\n    new Cart().totalOf(1);\n  }\n}\n',
    },
    signatures: ['public int totalOf(int tax)'],
  },
};

for (const [language, change] of Object.entries(ADDITIONS)) {
  test(`${language}: the interface is what the commit adds and its tests use`, async () => {
    const needs = await needsOf(change);
    assert.deepEqual(signatures(needs), change.signatures);
    assert.equal(findUnfairness('Sum the cart.', needs).name, 'unfair-oracle');
    assert.equal(findUnfairness(told(needs), needs), undefined);
  });
}

test('a new module is stated by its path, though its names are old', async () => {
  const needs = await needsOf({
    before: { 'src/index.ts': 'export function parse(text: string) {}\n' },
    source: { 'src/utils/query.ts': 'export function parse(text: string) {}\n' },
    oracle: {
      'test/query.test.ts':
        "import { parse } from '../src/utils/query.ts';\ntest('reads', () => parse('a'));\n",
    },
  });
  assert.match(findUnfairness('Parse queries.', needs).message, /src\/utils\/query\.ts/);
  assert.match(told(needs), /A new module, `src\/utils\/query\.ts`/);
});

test('a changed signature is stated, and an unchanged one is not', async () => {
  const code = (parameters) => `def send(${parameters}):\n    pass\n\ndef close():\n    pass\n`;
  const needs = await needsOf({
    before: { 'mail.py': code('to') },
    source: { 'mail.py': code('to, retries=0') },
    oracle: {
      'test_mail.py': 'import mail\n\ndef test_a():\n    mail.send(1, 2)\n    mail.close()\n',
    },
  });
  assert.match(told(needs), /`def send\(to, retries=0\)` \(changed\)$/);
});

test('an exact message is needed, from code or a template, unless the baseline has it', async () => {
  const needs = await needsOf({
    before: { 'shop.py': 'KNOWN = "Out of stock"\n', 'page.html': '<p></p>\n' },
    source: {
      'shop.py': 'KNOWN = "Out of stock"\nA = "Cannot ship to %s"\nB = "Out of stock"\n',
      'page.html': '<p></p>\n<b>Sold out for today</b>\n',
    },
    oracle: {
      'test_shop.py':
        'def test_a():\n    check("Cannot ship to Mars", "Out of stock", "Sold out for today")\n',
    },
  });
  assert.deepEqual(needs.texts.toSorted(), ['Cannot ship to', 'Sold out for today']);
});

test('a test that uses a new private name is found, and needs nothing once it is left out', async () => {
  const change = {
    before: { 'shop.py': 'def price():\n    return 1\n' },
    source: { 'shop.py': 'def _rounded():\n    return 2\n\ndef price():\n    return _rounded()\n' },
    oracle: {
      'test_shop.py': `import shop

def test_price():
    assert shop.price() == 2

def test_inner():
    assert shop._rounded() == 2
`,
    },
  };
  const { privateUses } = await needsOf(change);
  assert.deepEqual(privateUses, [{ path: 'test_shop.py', test: 'test_inner' }]);
  assert.equal(told(await needsOf({ ...change, leftOut: ['test_shop.py::test_inner'] })), '');
});

test('a field that is declared and assigned is stated once', async () => {
  const needs = await needsOf({
    before: { 'hook.py': 'class Hook:\n    pass\n' },
    source: {
      'hook.py': 'class Hook:\n    target: str\n    def reset(self):\n        self.target = ""\n',
    },
    oracle: { 'test_hook.py': 'from hook import Hook\ndef test_it():\n    assert Hook().target\n' },
  });
  assert.deepEqual(signatures(needs), ['target: str']);
});

test('what inline tests declare is no part of the change', async () => {
  const five = (value) => `pub fn five() -> i32 { ${value} }\n`;
  const tests =
    '#[cfg(test)]\nmod tests {\n#[test] fn five() { assert_eq!(super::five(), 5); }\n}\n';
  const after = { 'src/lib.rs': five(5) + tests };
  const needs = await needsOf({ before: { 'src/lib.rs': five(4) }, source: after, oracle: after });
  assert.deepEqual([needs.members, needs.privateUses], [[], []]);
});

test('a new file of a Go package is not needed if the tests use none of its names', async () => {
  const { before, oracle } = ADDITIONS.Go;
  const source = { 'cart/reload.go': 'package cart\n\ntype loader struct{ Cart int }\n' };
  assert.deepEqual((await needsOf({ before, source, oracle })).modules, []);
});
