// Ruby programs that are a part of an install's command, and so of its key.

/** A commit may be older than the Gemfile that today's CI names. */
const USUAL_GEMFILE = 'ENV.delete("BUNDLE_GEMFILE") unless File.exist?(ENV["BUNDLE_GEMFILE"].to_s)';

/**
 * Gives the most of `all` for which the block is true. With "all" as the first argument, that must
 * be every one. A registry that cannot be reached is never a reason to leave a gem out.
 */
const CHOOSE = `
${USUAL_GEMFILE}
require "bundler"
ANSWER = File.join(ENV.fetch("TMPDIR"), "asked", "gems.txt")
MAY_LEAVE_OUT = ARGV.shift == "some"

def choose(all, kept = [], &works)
  return kept + all if works.call(kept + all)
  exit 1 unless MAY_LEAVE_OUT
  return kept if all.size <= 1
  all.each_slice((all.size + 1) / 2).reduce(kept) { |found, half| choose(half, found, &works) }
end
`;

/** Within a Gemfile that has lost some gems: drops their repositories, and its exact release of Ruby. */
const FORGET_UNUSED =
  '@sources.git_sources.select! { |one| dependencies.map(&:source).include?(one) }; @ruby_version = nil';

/**
 * Writes a Gemfile with the exact version of each gem of others. The project's own gems are in it only
 * where another depends on them, and then empty, so that no release of them is ever installed. The
 * arguments are the gems to prefer in a conflict.
 */
export const RESOLVE_GEMS = `${CHOOSE}
def evaluate
  Bundler::Dsl.new.tap { |gemfile| gemfile.eval_gemfile(Bundler.default_gemfile) }
end

def resolve(names)
  gemfile = evaluate
  gemfile.dependencies.select! { |one| names.include?(one.name) }
  gemfile.instance_eval { ${FORGET_UNUSED} }
  definition = gemfile.to_definition(Bundler.default_lockfile, {})
  definition.resolve_remotely!
  @specs = definition.specs.reject { |spec| spec.name == "bundler" }
rescue Bundler::HTTPError => error
  abort error.message
rescue Bundler::BundlerError => error
  warn error.message
end

def own?(spec)
  spec.source.is_a?(Bundler::Source::Path) && !spec.source.is_a?(Bundler::Source::Git)
end

def line_of(spec)
  source = spec.source
  place =
    if own?(spec) then { path: "own" }
    elsif source.is_a?(Bundler::Source::Git)
      { git: source.uri, ref: source.revision, glob: source.options["glob"], submodules: source.submodules }.compact
    elsif source.remotes.first.to_s != REGISTRY then { source: source.remotes.first.to_s }
    else {}
    end
  words = [spec.name, spec.version.to_s].map(&:inspect) + place.map { |key, value| "#{key}: #{value.inspect}" }
  "gem #{words.join(", ")}"
end

# This hides the gems that happen to be on this machine.
Bundler.configure
REGISTRY = evaluate.instance_variable_get(:@sources).default_source.remotes.first.to_s
named = evaluate.dependencies.uniq(&:name)
ranked = named.sort_by.with_index { |one, index| [one.source&.path? || ARGV.include?(one.name) ? 0 : 1, index] }
@specs = []
choose(ranked.map(&:name) - ["bundler"]) { |names| resolve(names) }
own, others = @specs.sort_by(&:name).partition { |spec| own?(spec) }
used = others.flat_map { |spec| spec.dependencies.select(&:runtime?).map(&:name) }
lines = [
  "# Left out: #{(named.map(&:name) - @specs.map(&:name)).sort.join(" ")}",
  REGISTRY.empty? ? "" : "source #{REGISTRY.inspect}",
  *(own.select { |spec| used.include?(spec.name) } + others).map { |spec| line_of(spec) }
]
Dir.mkdir(File.dirname(ANSWER))
File.write(ANSWER, lines.join("\\n"))
`;

/**
 * RubyGems loads this at each start of Ruby, since RUBYLIB names its folder. The project's own Gemfile then
 * works without the gems that were left out, with any release of Ruby, and with no network to ask a
 * git repository for its branches. Its lockfile stays as it is.
 */
const AT_START = `
${USUAL_GEMFILE}
left_out = File.read(File.expand_path("../../left-out", __dir__)).split
installed = File.read(File.expand_path("../../gems", __dir__))
revisions = installed.scan(/git: "(.*?)", ref: "(.*?)"/).to_h
gemfile = Module.new do
  define_method(:git) do |uri, options = {}, &block|
    super(uri, options.merge({ "revision" => revisions[uri.to_s] }.compact), &block)
  end
  define_method(:to_definition) do |*arguments|
    dependencies.reject! { |one| left_out.include?(one.name) }
    ${FORGET_UNUSED}
    super(*arguments).tap { |definition| definition.define_singleton_method(:lock) { |*| } }
  end
end
name_of = Module.instance_method(:name)
TracePoint.new(:class) do |trace|
  next unless name_of.bind(trace.self).call == "Bundler::Dsl"
  trace.self.prepend(gemfile)
  trace.disable
end.enable
`;

/** conda-forge's Ruby compiles gems with conda-forge's compiler. Where that is missing, this machine's serves. */
const LEND_COMPILER = `
RbConfig::CONFIG.values.join(" ").scan(/(\\w+-conda\\w*-linux-gnu-([\\w+]+))/) do |name, usual|
  File.write("tools/#{name}", %(#!/bin/sh\\nexec #{usual} "$@"), perm: 0o755)
end
ENV["PATH"] += ":#{Dir.pwd}/tools"`;

/** Installs what `RESOLVE_GEMS` wrote. */
export const INSTALL_GEMS = `${CHOOSE}
require "fileutils"
require "tmpdir"
HTTP_ERROR = 17
comment, registry, *lines = File.read(ANSWER).split("\\n")
own, others = lines.partition { |line| line.end_with?(%(path: "own")) }

Dir.chdir(Dir.mktmpdir)
FileUtils.mkdir(["own", "tools"])
${LEND_COMPILER}
own.each do |line|
  name, version = line.scan(/"[^"]*"/)
  File.write("own/#{name.undump}.gemspec", "Gem::Specification.new(#{name}, #{version}) { |s| s.summary = s.author = s.name }")
end

installed = choose(others) do |chosen|
  next true if chosen.empty?
  FileUtils.rm_f("Gemfile.lock")
  File.write("Gemfile", [registry, *own, *chosen].join("\\n"))
  system({ "BUNDLE_GEMFILE" => File.expand_path("Gemfile") }, "bundle", "install") or
    ($?.exitstatus == HTTP_ERROR && exit(1))
end

folder = File.join(ENV.fetch("BUNDLE_PATH"), "start")
FileUtils.mkdir_p("#{folder}/rubygems/defaults")
left_out = comment.split.drop(3) + (others - installed).map { |line| line[/"(.*?)"/, 1] }
File.write("#{folder}/gems", installed.join("\\n"))
File.write("#{folder}/left-out", left_out.join("\\n"))
File.write("#{folder}/rubygems/defaults/ruby.rb", <<'END')${AT_START}END
`;
