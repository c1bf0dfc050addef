import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseSource, settingsFileFor } from '../../adapters/ecosystems/index.ts';
import { declared } from '../../adapters/ecosystems/ruby/install.ts';
import { databaseSettings } from '../../adapters/ecosystems/ruby/rails.ts';
import { rubySyntax } from '../../adapters/ecosystems/ruby/syntax.ts';
import { readTestCall } from '../../adapters/runners/observed.ts';
import { excerptFailure } from '../../adapters/syntax/excerpt-test.ts';
import { nodesOf } from '../../adapters/syntax/syntax.ts';
import { TestFile } from '../../adapters/syntax/test-file.ts';
import { withSyntaxTree } from '../../adapters/syntax/tree-sitter.ts';

test("a gem's own version is no part of what it declares, and another's is", () => {
  const lock = (own, other) =>
    `PATH\n  remote: .\n  specs:\n    calc (${own})\n\nGEM\n  specs:\n    rake (${other})\n`;
  const [first, bumped, updated] = [lock('1.0', '13'), lock('1.1', '13'), lock('1.0', '14')].map(
    (text) => declared('Gemfile.lock', text),
  );
  assert.equal(first, bumped);
  assert.notEqual(first, updated);
  assert.equal(declared('a.gemspec', 's.version = "1"'), declared('a.gemspec', "s.version = '2'"));
});

test("the calls of Ruby's runners are read", () => {
  const read = (command) => {
    const call = { argv: command.split(' '), cwd: '.', env: {} };
    const found = readTestCall(call, ['test/a_test.rb', 'spec/a_spec.rb']);
    return found && [found.runner, ...found.args].join(' ');
  };
  assert.equal(read('bin/rails db:test:prepare test test:system'), 'rails');
  assert.equal(read('bin/rails test:system'), undefined);
  assert.equal(read('ruby -w -I lib test/a_test.rb'), 'minitest -Ilib');
  assert.equal(read('ruby script/release.rb'), undefined);
  assert.equal(read('rspec -f d --order rand --tag ~slow spec'), 'rspec --tag ~slow');
});

test('config/database.yml names the server for tests', () => {
  const servicesOf = (text) => {
    const paths = ['bin/rails', 'config/application.rb', 'config/database.yml'];
    const setupFiles = new Map([['config/database.yml', text]]);
    return databaseSettings({ cwd: '.', files: new Map(), paths, setupFiles }).services;
  };
  assert.deepEqual(servicesOf('test:\n  primary:\n    adapter: postgresql'), ['postgres']);
  assert.deepEqual(
    servicesOf(`test:\n  url: <%= ENV.fetch('URL', 'mysql2://root:x@db:3307/a') %>`),
    [{ name: 'mysql', host: 'db', port: 3307, env: { MYSQL_ROOT_PASSWORD: 'x' } }],
  );
  assert.equal(servicesOf('test:\n  adapter: sqlite3'), undefined);
  assert.equal(servicesOf('test: [<% if x %>'), undefined);
});

test("a test library in an attempt's own folder is taken out of the Gemfile", async () => {
  const given = "gem 'rspec'\n";
  const attempt = `${given}gem 'rspec-core', path: 'mine'\ngem 'json'\n`;
  const restored = await settingsFileFor('Gemfile').withSettingsOf(attempt, given);
  assert.equal(restored, `${given}\ngem 'json'\n`);
});

test('a Ruby file has its declarations, and the files that it loads', async () => {
  const text = `require_relative 'parts/sum'
module Calc
  LIMIT = 1
  def self.add(a); total = a; end
  private
  def carry; Order.first; end
end`;
  const { declarations, ofCode } = await parseSource('lib/calc.rb', text);
  const names = declarations.map(({ name, isPrivate }) => (isPrivate ? `-${name}` : name));
  assert.deepEqual(names, ['Calc', 'LIMIT', 'add', '-carry']);
  const paths = ['lib/parts/sum.rb', 'lib/sum.rb', 'app/models/order.rb'];
  const loaded = paths.map((path) => rubySyntax.loads(ofCode, 'lib/calc.rb', { path }));
  assert.deepEqual(loaded, [true, false, true]);
});

test('an example comes with the values that its test rests on', async () => {
  const text = `describe Calc do
  subject { Calc.add(left, 3) }
  let(:left) { 1 }
  let(:unused) { 0 }
  context 'with two' do
    let(:left) { 2 }
    it('adds') { is_expected.to eq 5 }
  end
end`;
  const { setUp, code, expected } = await withSyntaxTree('ruby', text, (root) => {
    const file = new TestFile(rubySyntax, root, text, new Set([7]));
    return excerptFailure(file, {
      id: 'a_spec.rb::Calc > with two > adds',
      lines: [7],
      message: '',
    });
  });
  assert.deepEqual(setUp, ['subject { Calc.add(left, 3) }', 'let(:left) { 2 }']);
  assert.deepEqual([code, expected], ['subject', '`5`']);
});

test("RSpec's and Minitest's checks are read", async () => {
  const checks = {
    'expect(add(2, 3)).to eq 5': ['add(2, 3)', '`5`'],
    'expect { add(nil) }.to raise_error(TypeError)': ['add(nil)', 'it raises `TypeError`'],
    'assert_equal 5, add(2, 3), "why"': ['add(2, 3)', '`5`'],
    '_(add(2, 3)).must_equal 5': ['add(2, 3)', '`5`'],
    'expect(add(2, 3)).not_to eq 5': [undefined, undefined],
    'expect(log).to receive(:warn)': undefined,
  };
  for (const [code, expected] of Object.entries(checks)) {
    const check = await withSyntaxTree('ruby', code, (root) =>
      rubySyntax.tests.readCheck(nodesOf(root, 'call')[0], 1),
    );
    assert.deepEqual(check && [check.subject, check.expected], expected, code);
  }
});
