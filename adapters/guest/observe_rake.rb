# Runs a Rakefile's tasks where no gem is installed and every program is a stand-in.
# A test task calls the stand-in of its runner, with the flags that say what the suite is.
require 'rake'
require 'rake/testtask'
require 'shellwords'

# Stands in for all that a missing gem would have defined, such as a lint task.
class Missing
  def self.method_missing(*)
    new
  end

  def initialize(*); end

  def method_missing(*)
    self
  end

  def to_ary
    []
  end

  def to_str
    ''
  end
end

# Takes any setting, as the task classes of RSpec and Minitest do.
class RunnerTask
  def initialize(name, settings)
    @settings = settings
    Rake::Task.define_task(name) { call }
  end

  def method_missing(name, value = nil)
    name.end_with?('=') ? @settings[name[0..-2].to_sym] = value : @settings[name]
  end
end

def call_minitest(folders, patterns, more = [])
  system('minitest', *folders.uniq.map { |one| "-I#{one}" }, *patterns.map { |one| "--pattern=#{one}" }, *more)
end

module RSpec
  module Core
    class RakeTask < RunnerTask
      def initialize(name = :spec, *, &block)
        @block = block
        super(name, {})
      end

      def call
        @block&.call(self, {})
        flags = Shellwords.split(Array(rspec_opts).join(' '))
        flags << "--pattern=#{pattern}" if pattern.is_a?(String)
        flags << "--exclude-pattern=#{exclude_pattern}" if exclude_pattern
        system('rspec', *flags)
      end
    end
  end
end

module Minitest
  class TestTask < RunnerTask
    def self.create(name = :test, &block)
      new(name, { libs: %w[lib test .], test_globs: [], extra_args: [] }).tap { |task| task.instance_eval(&block) if block }
    end

    def call
      call_minitest(libs, Array(test_globs))
    end
  end
end

class Rake::TestTask
  # Globs, and not today's files, so that the same flags serve other commits.
  def define
    Rake::Task.define_task(name => Array(deps)) do
      listed = @test_files.is_a?(Rake::FileList) ? @test_files.instance_variable_get(:@pending_add).dup : []
      globs = [*pattern, *listed]
      without = (Dir[*globs] - file_list.to_a).map { |file| "--without=#{file}" }
      call_minitest(libs, globs, [*without, *Shellwords.split(ruby_opts.join(' ')).grep(/\A-r./)])
    end
  end
end

module Forgiving
  OURS = %w[rspec/core/rake_task minitest/test_task bundler/setup bundler/gem_tasks bundler].freeze

  module Loading
    private

    def require(name)
      OURS.include?(name) || super
    rescue ScriptError, StandardError
      false
    end

    def require_relative(name)
      require File.expand_path(name, File.dirname(caller_locations(1, 1).first.path))
    end
  end

  module Tasks
    def execute(*)
      super
    rescue ScriptError, StandardError, SystemExit
      nil
    end
  end

  module Lookup
    def [](name, scopes = nil)
      super
    rescue RuntimeError
      Rake::Task.define_task(name.to_s)
    end
  end
end

# Tasks start Ruby by its full path, which no stand-in would record.
FileUtils.send(:remove_const, :RUBY)
FileUtils::RUBY = 'ruby'.freeze
Object.prepend(Forgiving::Loading)
Rake::Task.prepend(Forgiving::Tasks)
Rake::Application.prepend(Forgiving::Lookup)
Object.define_singleton_method(:const_missing) { |_| Missing }
Rake.application.run
