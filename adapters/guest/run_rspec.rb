# Runs RSpec in the order in which its examples are written. Usage: SELECTION_JSON [rspec's flags]
require_relative 'ruby_report'
require 'rspec/core'

module Bakeoff
  module Specs
    IDS_OF = {}.compare_by_identity

    class << self
      # Before any example runs, since RSpec then makes up titles from the values that it saw.
      def select_examples
        RSpec.world.example_groups.flat_map(&:descendants).each do |group|
          group.examples.select! { |example| Bakeoff.selected?(id_of(example)) }
        end
      end

      def example_passed(notice)
        Bakeoff.record(id_of(notice.example), 'passed')
      end

      def example_pending(notice)
        Bakeoff.record(id_of(notice.example), 'skipped')
      end

      def example_failed(notice)
        Bakeoff.record(id_of(notice.example), 'failed', notice.example.exception)
      end

      private

      def id_of(example)
        IDS_OF[example] ||= begin
          groups = example.example_group.parent_groups.reverse
          file = example.metadata[:rerun_file_path] || groups.first.metadata[:file_path]
          Bakeoff.id_of(file, [*groups.map(&:description), title_of(example.metadata)])
        end
      end

      def title_of(metadata)
        return metadata[:description] unless metadata[:description].to_s.empty?

        Bakeoff.code_at(metadata[:file_path], metadata[:line_number])
      end
    end

    # RSpec itself runs nothing once a file fails to load, and adds its --pattern to chosen files.
    module Loading
      def load_spec_files
        files = SELECTION['files'].empty? ? files_to_run.uniq : SELECTION['files']
        files.each do |file|
          Bakeoff.load_tests(file) do |path|
            loaded_spec_files << path
            load path
          end
        end
        ordering_registry.fetch(:random).define_singleton_method(:order) { |items| items }
        Specs.select_examples
        reporter.register_listener(Specs, :example_passed, :example_pending, :example_failed)
      end
    end
  end
end

Bakeoff.run do
  # Only under this name does it look in its default folder.
  $0 = 'rspec'
  RSpec::Core::Configuration.prepend(Bakeoff::Specs::Loading)
  RSpec::Core::Runner.disable_autorun!
  RSpec.configuration.seed = 1
  code = RSpec::Core::Runner.run([*ARGV, '--order', 'defined', '--no-fail-fast', '--format', 'progress'])
  Bakeoff.write(broken: true) if RSpec.world.wants_to_quit || RSpec.world.non_example_failure
  code.zero?
end
