// Ruby projects from init to a verdict. Their gems are this machine's, from a server on loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { parse } from 'yaml';
import { Bench, states, TICKETS } from '../rig/bench.ts';
import { bakeoff, needs, ROOT } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

const LOGIN = 'someone:not-a-secret';

const GEM = {
  Gemfile:
    "source 'https://gems.invalid'\nruby '>= 99'\ngemspec\ngem 'rspec'\ngem 'no-such-linter'\n",
  'calc.gemspec': `require_relative 'lib/calc/version'
Gem::Specification.new('calc', Calc::VERSION) do |gem|
  gem.summary = gem.author = 'calc'
  gem.files = \`git ls-files\`.split
end`,
  Rakefile: `require 'rspec/core/rake_task'
require 'no_such_linter/task'
NoSuchLinter::Task.new(:lint) { |task| task.strict = true }
RSpec::Core::RakeTask.new(:spec) { |task| task.rspec_opts = '--format doc --tag ~slow' }
task default: %i[lint spec]`,
  '.rspec': '--require spec_helper\n',
  'spec/spec_helper.rb': "require 'calc'\n",
  'spec/name_spec.rb': `RSpec.describe Calc do
  it('has a name') { expect(Calc.title).to eq 'calc' }
  it('takes long', :slow) { raise }
end`,
};

const calc = (operator, version) => ({
  'lib/calc.rb': `module Calc\n  def self.title; 'calc'; end\n  def self.add(a, b); a ${operator} b; end\nend\n`,
  'lib/calc/version.rb': `module Calc; VERSION = '${version}'; end\n`,
});

const APP = {
  Gemfile: "source 'https://gems.invalid'\ngem 'railties'\ngem 'activerecord'\ngem 'pg'\n",
  Rakefile: "require_relative 'config/application'\nRails.application.load_tasks\n",
  'config.ru': '',
  'bin/rails': `#!/usr/bin/env ruby
APP_PATH = File.expand_path('../config/application', __dir__)
require 'bundler/setup'
require 'rails/commands'`,
  'config/application.rb': `require 'bundler/setup'
require 'rails'
require 'active_record/railtie'
require 'action_controller/railtie'
require 'rails/test_unit/railtie'
module Shop
  class Application < Rails::Application
    config.eager_load = false
  end
end`,
  'config/environment.rb': "require_relative 'application'\nRails.application.initialize!\n",
  'config/database.yml': `default: &default
  adapter: postgresql
  host: <%= ENV.fetch("DB_HOST") { "localhost" } %>
  username: shop
  password: <%= ENV["DB_PASSWORD"] || "secret" %>
test:
  <<: *default
  database: shop_test
`,
  'db/schema.rb':
    'ActiveRecord::Schema.define(version: 1) { create_table(:orders) { |t| t.integer :cents } }\n',
  'app/models/order.rb': 'class Order < ActiveRecord::Base; end\n',
  'test/test_helper.rb': `require_relative '../config/environment'
require 'rails/test_help'
ActiveSupport::TestCase.parallelize(workers: 2)`,
  'test/models/order_test.rb': `require 'test_helper'
class OrderTest < ActiveSupport::TestCase
  test('is stored') { assert_equal 5, Order.create!(cents: 5).reload.cents }
end`,
};

describe('Ruby', { ...needs('ruby', 'bundle', 'rspec', 'bwrap'), concurrency: 2 }, () => {
  let server;
  let mirror;
  before(async () => {
    const stdio = ['ignore', 'pipe', 'inherit'];
    server = spawn('ruby', [join(ROOT, 'test/rig/gem-server.rb'), LOGIN], { stdio });
    mirror = `http://127.0.0.1:${String(await once(server.stdout, 'data')).trim()}`;
  });
  after(() => server.kill());

  /** A bench with the project that init wrote. The mirror and its login are the user's settings. */
  async function init(repo) {
    const bench = new Bench({ repo, bugs: [], sandbox: 'bubblewrap' });
    bench.write({ 'projects/calc/manifest.yaml': null });
    bench.env = { BUNDLE_MIRROR__GEMS__INVALID: mirror, BUNDLE_127__0__0__1: LOGIN };
    const { code, text } = await bench.raw('init', repo.folder, '--project', 'calc');
    assert.equal(code, 0, text);
    bench.project = parse(bench.read('projects/calc/manifest.yaml')).project;
    return { bench, text };
  }

  test('a gem with a Rakefile, and a linter that cannot be installed', async () => {
    const repo = new Repo();
    repo.commit({ ...GEM, ...calc('-', '1.0.0') });
    const oracle = 'spec/add_spec.rb';
    const fix_sha = repo.commit({
      ...calc('+', '1.1.0'),
      [oracle]: "RSpec.describe(Calc) { it('adds') { expect(Calc.add(2, 3)).to eq 5 } }\n",
    });
    const { bench, text } = await init(repo);
    assert.match(text, /rspec ran the tests: 2 tests passed, 0 failed/);
    assert.equal(bench.project.notes, "Run the tests with `bundle exec rspec --tag '~slow'`.");

    bench.project.env = { BUNDLE_GEMFILE: 'gemfiles/of_a_later_commit.gemfile' };
    bench.bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: [oracle] }];
    const fix = "sed -i 's/a - b/b + a/' lib/calc.rb";
    bench.agent('good', `bundle exec rspec --tag '~slow' && test ! -e Gemfile.lock && ${fix}`);
    const weaken =
      'echo \'def Calc.title; "calc"; end\' | tee -a spec/spec_helper.rb > lib/more.rb';
    const rename = `sed -i "s/'calc'/'other'/" lib/calc.rb`;
    bench.agent('weakens', `${fix}; ${rename}; ${weaken}; echo '--require more' >> .rspec`);
    const result = await bench.runAll();
    assert.deepEqual(states(result), { 'b1 good': 'solved', 'b1 weakens': 'partial' });
    assert.equal(result.ran.install, 1, 'the versions before and after the fix share an install');
  });

  test('a registry that refuses the login is an error, and no gem is left out for it', async () => {
    const repo = new Repo();
    repo.commit({ ...GEM, ...calc('+', '1.0.0') });
    const env = { BUNDLE_MIRROR__GEMS__INVALID: mirror, BUNDLE_127__0__0__1: 'someone:wrong-word' };
    const { code, text } = await bakeoff(scratch(), ['init', repo.folder], { env });
    assert.equal(code, 1, text);
    assert.match(text, /Bad username or password/);
    assert.doesNotMatch(text, /wrong-word/);
  });

  test('a Rails app gets the database of its config/database.yml, with its schema', async () => {
    const repo = new Repo();
    write(repo.folder, APP);
    chmodSync(join(repo.folder, 'bin/rails'), 0o755);
    repo.commit({});
    const { bench, text } = await init(repo);
    assert.match(text, /rails ran the tests: 1 test passed, 0 failed/);
    const env = { POSTGRES_USER: 'shop', POSTGRES_PASSWORD: 'secret' };
    assert.deepEqual(bench.project.services, [{ name: 'postgres', env }]);
    assert.match(bench.project.notes, /`bin\/rails test`\. PostgreSQL is running\. .*db:migrate/);
  });
});
