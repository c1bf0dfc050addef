# Serves this machine's installed gems on loopback, as a registry with a compact index does.
# Each is packed when it is first asked for. Prints its port. Usage: gem-server.rb [USER:PASSWORD]
require 'digest'
require 'fileutils'
require 'rubygems/package'
require 'socket'
require 'tmpdir'

LOGIN = ARGV.first && "Basic #{[ARGV.first].pack('m0')}"
SPECS = Gem::Specification.reject(&:default_gem?).uniq(&:full_name).group_by(&:name)
PACKED = {}

def info(name)
  lines = SPECS.fetch(name, []).map do |spec|
    needs = spec.runtime_dependencies.map { |one| "#{one.name}:#{one.requirement.as_list.join('&')}" }
    "#{spec.version} #{needs.join(',')}|ruby:>= 0\n"
  end
  "---\n#{lines.join}"
end

def versions
  lines = SPECS.map { |name, all| "#{name} #{all.map(&:version).join(',')} #{Digest::MD5.hexdigest(info(name))}\n" }
  "---\n#{lines.join}"
end

# Debian keeps a gem's compiled parts elsewhere.
def gather(spec, folder)
  FileUtils.cp_r("#{spec.full_gem_path}/.", folder) if File.directory?(spec.full_gem_path)
  FileUtils.mkdir_p(["#{folder}/lib", "#{folder}/#{spec.bindir}"])
  FileUtils.cp_r("#{spec.extension_dir}/.", "#{folder}/lib") if File.directory?(spec.extension_dir)
  spec.executables.select { |name| File.exist?("#{folder}/#{spec.bindir}/#{name}") }
end

def pack(installed)
  Dir.mktmpdir do |folder|
    spec = installed.dup
    spec.executables = gather(installed, folder)
    spec.require_paths = installed.raw_require_paths
    spec.extensions = spec.extra_rdoc_files = spec.test_files = spec.cert_chain = []
    spec.signing_key = nil
    Dir.chdir(folder) do
      spec.files = Dir['**/*'].select { |path| File.file?(path) && !File.symlink?(path) }
      Gem::DefaultUserInteraction.use_ui(Gem::SilentUI.new) { File.binread(Gem::Package.build(spec, true)) }
    end
  end
end

def body_of(path)
  return versions if path == '/versions'
  return info(File.basename(path)) if path.start_with?('/info/')

  spec = SPECS.values.flatten.find { |one| path == "/gems/#{one.full_name}.gem" }
  spec && (PACKED[path] ||= pack(spec))
end

def answer(request)
  return ['401 Unauthorized', ''] if LOGIN && !request.include?(LOGIN)

  body = body_of(request.split[1])
  body ? ['200 OK', body] : ['404 Not Found', '']
end

server = TCPServer.new('127.0.0.1', 0)
puts server.addr[1]
$stdout.flush
loop do
  client = server.accept
  status, body = answer(client.gets("\r\n\r\n") || 'GET /')
  headers = ["Content-Length: #{body.bytesize}", %(ETag: "#{Digest::MD5.hexdigest(body)}"), 'Connection: close']
  client.write("HTTP/1.1 #{status}\r\n#{headers.join("\r\n")}\r\n\r\n", body)
rescue SystemCallError
  next
ensure
  client&.close
end
