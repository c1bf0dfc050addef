import { posix } from 'node:path';
import { beside, editAll, stemOf, type Tree } from '../tree.ts';
import type { File, Language, Move } from './language.ts';

const CODE = /\.rb$/;
const OLDEST_MINOR = /(required_ruby_version *= *["']>= *2\.)(\d+)/;
const LOAD_ALL =
  'Dir["test/**/{*_test,test_*,spec_*}.rb"].sort.each { |file| require "./#{file}" }';

export const ruby: Language = {
  code: CODE,
  tests: /(^|\/)(test|spec)\//,
  grammarOf: () => 'ruby',

  commands: {
    rspec: 'bundle exec rspec',
    minitest: `bundle exec ruby -Ilib -Itest -e '${LOAD_ALL}'`,
    rails: 'bin/rails test',
  },
  failures: [/^rspec \S+ # (.+)$/gm, /^(?: +\d+\) )?(?:Failure|Error):\n(.+?)(?: \[.*\])?:$/gm],

  privateFunction: /^ *private\n\s*def ([a-z]\w+)(?=[(\n])/gm,
  moveModule,
  raiseLevel: (tree) =>
    editAll(tree, /\.gemspec$/, (text) =>
      text.replace(OLDEST_MINOR, (_, before, minor) => `${before}${Number(minor) + 1}`),
    ),
  reproScript: { path: 'repro.rb', text: 'abort "reproduced"\n' },

  beforeTestName: /^ *(?:def test_|it ["'])/gm,
  skipTests: (text) => text.replace(/^ *(def test_\w+|it .* do)$/gm, '$&\nskip'),
  addTest,
  emptyTestFile,
  moveTest: (path) => ({ to: beside(path, posix.basename(path).replace('_', '_moved_')) }),
};

function addTest(text: string, passes: boolean): string {
  const [describe, check] = /\bRSpec\b/.test(text)
    ? ['RSpec.describe', `expect(${passes}).to be true`]
    : ['describe', `assert ${passes}`];
  return `${text}\n${describe}('scratch') { it('is ${passes}') { ${check} } }\n`;
}

function emptyTestFile({ path, text }: File): File {
  const library = /\bRSpec\b/.test(text) ? "require 'rspec' # RSpec" : "require 'minitest/autorun'";
  const name = posix.basename(path).replace('_', '_scratch_');
  return { path: beside(path, name), text: `${library}\n` };
}

/** Only a file whose name is its own, since a `require` may give no more than the name. */
function moveModule(path: string, tree: Tree): Move | undefined {
  const name = stemOf(path);
  const namesakes = [...tree.keys()].filter((other) => CODE.test(other) && stemOf(other) === name);
  if (!/^lib\/.+\//.test(path) || namesakes.length > 1) return undefined;
  const folder = posix.basename(posix.dirname(path));
  const loading = new RegExp(
    `(require_relative[ (]+["'](?:[\\w./]*/)?|(?:require|autoload).*["'][\\w/]*\\b${folder}/)${name}(?=(\\.rb)?["'])`,
    'g',
  );
  const followIn = (text: string): string => text.replace(loading, `$1${name}_impl`);
  return {
    to: beside(path, `${name}_impl.rb`),
    follow: (own) => editAll(own, /\.(rb|gemspec)$/, followIn),
  };
}
