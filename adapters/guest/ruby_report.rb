# What the RSpec and Minitest launchers share. It writes one JSON line for each test.
require 'bundler'
require 'bundler/setup' if Bundler::SharedHelpers.in_bundle?
# After Bundler, since the project may ask for a version of it.
require 'json'

module Bakeoff
  MAX_LENGTH = 8000
  ROOT = File.join(Dir.pwd, '')
  SELECTION = JSON.parse(ARGV.shift)
  IDS = SELECTION.fetch('ids', []).to_h { |id| [id, true] }
  REPORT = File.open(ENV.fetch('BAKEOFF_REPORT'), 'a').tap { |file| file.sync = true }
  ADDRESS = /(?<=:)0x\h{8,}/
  # Ruby 3.1 ends an error's message with the line of source that raised it.
  QUOTED_SOURCE = /\n\n.*\n *\^+$/
  COMPARED = /^\s*expected: (?<expected>.+)\n\s*(?:got|actual): (?<actual>.+)$/i

  class << self
    # It never returns. Exit handlers would run the tests again, or fail the run for its coverage.
    def run
      passed = yield
      write(done: true)
    rescue Exception => error
      STDERR.puts "The tests were stopped by #{error.full_message(highlight: false)}"
    ensure
      [STDOUT, STDERR].reject(&:closed?).each(&:flush)
      exit!(passed ? 0 : 1)
    end

    # A file that does not load leaves the others to run.
    def load_tests(file)
      yield File.expand_path(file, ROOT)
    rescue Exception => error
      STDERR.puts "Could not load #{relative(file)}: #{error.full_message(highlight: false)}"
      write(broken: true, unloaded: relative(file))
    end

    def write(line)
      REPORT.write("#{to_json(line)}\n")
    end

    def record(id, status, error = nil)
      write({ id: id, status: status, failure: error && describe(error) }.compact)
    end

    def selected?(id)
      IDS.empty? ? id.include?(SELECTION.fetch('match', '')) : IDS.key?(id)
    end

    # An object's address, and the folder of the tree, differ from run to run.
    def id_of(file, titles)
      name = titles.map { |title| text(title).strip }.reject(&:empty?).join(' > ')
      "#{relative(file)}::#{name.gsub(ADDRESS, '0x').gsub(ROOT, '')}"
    end

    # A test with no title is known by its code, which stays the same when it moves.
    def code_at(file, line)
      @lines ||= Hash.new { |known, path| known[path] = text(File.binread(path)).lines }
      first, *rest = @lines[File.expand_path(file, ROOT)].drop(line - 1)
      body = rest.take_while { |one| one.strip.empty? || one[/\s*/].size > first[/\s*/].size }
      [first, *body].join.split.join(' ')[0, 200]
    rescue SystemCallError, TypeError, NoMethodError
      'untitled'
    end

    def relative(path)
      File.expand_path(path, ROOT).delete_prefix(ROOT)
    end

    private

    def describe(error)
      message = text(error.message).gsub(ADDRESS, '0x').sub(QUOTED_SOURCE, '').strip[0, MAX_LENGTH]
      trace = text(Array(error.backtrace).join("\n"))[0, MAX_LENGTH]
      { message: message, trace: trace }.merge(message.match(COMPARED)&.named_captures || {})
    end

    def text(value)
      value.to_s.dup.force_encoding('UTF-8').scrub
    end

    # Not with JSON, which a test may have mocked at this moment.
    def to_json(value)
      case value
      when Hash then "{#{value.map { |key, inner| "\"#{key}\":#{to_json(inner)}" }.join(',')}}"
      when String then "\"#{text(value).gsub(/["\\\x00-\x1f]/) { |one| format('\u%04x', one.ord) }}\""
      else value.to_s
      end
    end
  end
end
