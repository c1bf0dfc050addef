# Runs Minitest in the order of the tests' names.
# Usage: SELECTION_JSON [-IFOLDER] [-rLIBRARY] [--pattern=GLOB] [--without=GLOB] [Minitest's flags]
require_relative 'ruby_report'

# With more workers, the order would be a matter of chance.
ENV['MT_CPU'] = ENV['PARALLEL_WORKERS'] = '1'
require 'minitest'

module Bakeoff
  module Tests
    TEST_FILE = Regexp.new(SELECTION['testFile'])
    DEFINED_IN = {}.compare_by_identity

    class << self
      def take_flags(prefix)
        taken, others = ARGV.partition { |word| word.start_with?(prefix) }
        ARGV.replace(others)
        taken.map { |word| word.delete_prefix(prefix) }
      end

      def find_files(patterns, without)
        return SELECTION['files'] unless SELECTION['files'].empty?

        found = patterns.empty? ? Dir['{test,spec}/**/*.rb'].grep(TEST_FILE) : Dir[*patterns]
        (found - Dir[*without]).uniq.sort
      end

      def first_test_file(paths)
        own = paths.compact.map { |path| Bakeoff.relative(path) }.grep_v(%r{\A/})
        own.find { |path| TEST_FILE.match?(path) }
      end

      # A test that comes from a module belongs to the file of the class that includes it.
      def id_of(suite, name)
        file, line = suite.instance_method(name).source_location if suite.method_defined?(name)
        title = name.sub(/\Atest_\d{4}_/, '')
        title = Bakeoff.code_at(file, line) if title == 'anonymous'
        Bakeoff.id_of(first_test_file([file]) || DEFINED_IN[suite] || file || '.', [suite.name, title])
      end

      # All are listed before any is narrowed, since a class may inherit its way of listing them.
      def select_tests
        listed = Minitest::Runnable.runnables.map { |suite| [suite, suite.runnable_methods.sort] }
        listed.each do |suite, names|
          names.select! { |name| Bakeoff.selected?(id_of(suite, name)) }
          suite.define_singleton_method(:runnable_methods) { names.dup }
        end
        listed.reject { |_, names| names.empty? }.map(&:first)
      end

      def parallel?(suite)
        (suite.respond_to?(:run_order) ? suite.run_order : suite.test_order) == :parallel
      end
    end

    class Reporter < Minitest::AbstractReporter
      def prerecord(suite, name)
        @running = [name, Tests.id_of(suite, name)]
      end

      def record(result)
        name, id = @running
        # A plugin's hook around a whole class reports a failure that is no test's.
        return result.passed? || Bakeoff.write(broken: true) unless name == result.name

        failure = result.failures.find { |one| !one.is_a?(Minitest::Skip) }
        return Bakeoff.record(id, 'failed', failure) if failure

        Bakeoff.record(id, result.skipped? ? 'skipped' : 'passed')
      end
    end

    module Defining
      def inherited(suite)
        DEFINED_IN[suite] = Tests.first_test_file(caller_locations.map(&:path))
        super
      end
    end

    module InOrder
      def __run(reporter, options)
        reporter << Reporter.new
        parallel, serial = Tests.select_tests.partition { |suite| Tests.parallel?(suite) }
        (serial + parallel).map do |suite|
          suite.respond_to?(:run_suite) ? suite.run_suite(reporter, options) : suite.run(reporter, options)
        end
      rescue Interrupt
        Bakeoff.write(broken: true)
        raise
      end

      # Its name from Minitest 6 on.
      alias run_all_suites __run

      # The launcher runs the tests, and a process that a test forks must not run them again.
      def autorun; end
    end
  end
end

Bakeoff.run do
  tests = Bakeoff::Tests
  Minitest.singleton_class.prepend(tests::InOrder)
  Minitest::Runnable.singleton_class.prepend(tests::Defining)
  folders = tests.take_flags('-I').flat_map { |list| list.split(':') }
  folders = %w[lib test spec] if folders.empty?
  $LOAD_PATH.unshift(*folders.map { |folder| File.expand_path(folder) })
  libraries = tests.take_flags('-r')
  files = tests.find_files(tests.take_flags('--pattern='), tests.take_flags('--without='))
  libraries.each { |library| require library }
  files.each { |file| Bakeoff.load_tests(file) { |path| require path } }
  Minitest.run(['--seed', '1', *ARGV])
end
