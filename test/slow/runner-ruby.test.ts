// RSpec and Minitest as they are installed on this machine, with no sandbox and no Gemfile.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../rig/cli.ts';
import { assertExecuted, Project } from '../rig/runner-project.ts';

const statuses = ({ tests }) => tests.map(({ id, status }) => `${status} ${id}`);

const SPEC = `RSpec.shared_examples('a number') { it('is one') { expect(1).to eq 1 } }
RSpec.describe 'Calc', order: :random do
  it('adds') { expect(2 + 2).to eq 5 }
  it("shows #{Object.new}") {}
  it { expect(rand).to be < 1 }
  xit('waits') {}
  context('nested') { it_behaves_like 'a number' }
end
`;

const MINITEST = `require 'minitest/autorun'
require 'shared'
class CalcTest < Minitest::Test
  parallelize_me!
  include Shared
  def test_adds; assert_equal 5, 2 + 2; end
  def test_waits; skip; end
end
describe 'Calc' do
  it('forks') { Process.wait(fork {}) }
  it("shows #{Object.new}") {}
  it { assert true }
end
`;

const CASES = {
  rspec: {
    file: 'spec/calc_spec.rb',
    other: 'spec/a_spec.rb',
    files: { 'spec/calc_spec.rb': SPEC, '.rspec': '--order random --fail-fast' },
    args: "'--pattern=spec/**/*_spec.rb'",
    testOf: (code) => `RSpec.describe('other') { it('runs') { ${code} } }`,
    expected: [
      'failed Calc > adds',
      'passed Calc > shows #<Object:0x>',
      'passed Calc > it { expect(rand).to be < 1 }',
      'skipped Calc > waits',
      'passed Calc > nested > behaves like a number > is one',
    ],
  },
  minitest: {
    file: 'test/calc_test.rb',
    other: 'test/a_test.rb',
    files: {
      'test/calc_test.rb': MINITEST,
      'more/shared.rb': 'module Shared; def test_shared; end; end',
    },
    args: '-Imore',
    testOf: (code) => `require 'minitest/autorun'\ndescribe('other') { it('runs') { ${code} } }`,
    expected: [
      'passed Calc > forks',
      'passed Calc > shows #<Object:0x>',
      'passed Calc > it { assert true }',
      'failed CalcTest > test_adds',
      'passed CalcTest > test_shared',
      'skipped CalcTest > test_waits',
    ],
  },
};

for (const [runner, { file, other, files, args, testOf, expected }] of Object.entries(CASES)) {
  describe(runner, needs('ruby', 'rspec'), () => {
    const project = new Project(runner, files);
    const all = expected.map((line) => line.replace(' ', ` ${file}::`));

    test('each test has a result, in a fixed order, under an id that no line or address is in', async () => {
      const moved = files[file].replace(/^( +)it\(/m, "\n$1it('is new') {}\n$&");
      const report = await project.runWith({ [file]: moved }, { args });
      const known = statuses(report).filter((line) => !line.endsWith('is new'));
      assert.deepEqual([known, report.broken], [all, false], report.output);
      const { failure } = report.tests.find(({ status }) => status === 'failed');
      assert.deepEqual([failure.expected, failure.actual], ['5', '4']);
    });

    test('tests are chosen by id and by file', async () => {
      const ids = all.slice(1, 3).map((line) => line.replace(/^\w+ /, ''));
      assertExecuted(await project.run({ args, ids }), ids);
      const chosen = await project.runWith({ [other]: testOf('') }, { args, files: [other] });
      assertExecuted(chosen, [`${other}::other > runs`]);
    });

    test('a file that does not load is named, and the others run', async () => {
      const report = await project.runWith({ [other]: 'exit 0' }, { args });
      assert.deepEqual([report.broken, report.unloaded, statuses(report)], [true, [other], all]);
    });

    test('an exit in a test breaks the run, and is no pass', async () => {
      const report = await project.runWith({ [other]: testOf('exit 0') }, { args, files: [other] });
      assert.deepEqual([report.broken, report.tests], [true, []]);
    });
  });
}
