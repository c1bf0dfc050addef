import { hasGemfile } from '../ecosystems/ruby/install.ts';
import { hasDatabase } from '../ecosystems/ruby/rails.ts';
import { ruby } from '../ecosystems/ruby/ruby.ts';
import { quote, shellWords } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { ANY_TEST_FILE, byAdding, joinWords, type PlainSetup } from './plain.ts';
import { after, type Runner, type Selection } from './runner.ts';

/** It is read by Ruby too. */
const MINITEST_FILE =
  /^(?!(.*\/)?(fixtures|support|dummy)\/)(.*_(test|spec)|(?!(lib|app)\/)(.*\/)?(test|spec|tc)_(?!helpers?\.)[^/]*)\.rb$/;

/** What `rails test` runs. */
const RAILS_SUITE = shellWords([
  '-Itest',
  '--pattern=test/**/*_test.rb',
  '--without=test/{system,dummy,fixtures}/**/*_test.rb',
]);

export const rspec: Runner = {
  name: 'rspec',
  ecosystem: ruby,
  importedAs: /^\s*RSpec\.describe\b/m,
  observed: {
    argumentsOf: after('rspec', 'parallel_rspec'),
    decidedFlags:
      /^-([fp]\w*|[obwcen])$|^--(format|out|order|seed|profile|backtrace|warnings|tty|example|only-failures)$/,
  },
  testFile: /_spec\.rb$/,
  command: (selection) => `${launch('rspec', selection)} ${selection.args}`,
  plain: {
    write: (setup) => joinWords(inBundle('rspec', setup), setup.args),
    narrow: byAdding('rspec', (file) => [file]),
    advise: adviseOnDatabase,
  },
  read: readJsonLines,
};

export const minitest: Runner = {
  name: 'minitest',
  ecosystem: ruby,
  observed: {
    argumentsOf: (argv) => after('minitest')(argv) ?? argumentsOfRuby(argv),
    decidedFlags: /^(-[sn]|--(seed|name|pride))$/,
  },
  testFile: MINITEST_FILE,
  command: (selection) => `${launch('minitest', selection)} ${selection.args}`,
  plain: {
    write(setup) {
      const loading = setup.args.match(/(?<=^| )-[Ir]\S+/g) ?? ['-Ilib', '-Itest', '-Ispec'];
      return joinWords(inBundle('ruby', setup), ...loading, '-rminitest/autorun', ANY_TEST_FILE);
    },
    narrow: byAdding('ruby', (file) => [file]),
  },
  read: readJsonLines,
};

export const rails: Runner = {
  name: 'rails',
  ecosystem: ruby,
  observed: {
    argumentsOf([program, ...words]) {
      const task = words.findIndex((word) => /^(t|test(:(all|db))?)$/.test(word));
      return program === 'rails' && task >= 0 ? words.slice(task + 1) : undefined;
    },
    decidedFlags: /^(-[snbdfcpw]|--(seed|name|backtrace|profile|warnings))$/,
  },
  testFile: /^(?!test\/(system|dummy|fixtures)\/).*_test\.rb$/,
  command: (selection) =>
    `RAILS_ENV=test ${launch('minitest', selection)} ${RAILS_SUITE} ${selection.args}`,
  plain: {
    write: ({ args }) => joinWords('bin/rails test', args),
    narrow: byAdding('bin/rails test', (file) => [file]),
    advise: adviseOnDatabase,
  },
  read: readJsonLines,
};

function launch(framework: string, { files, match, ids }: Selection): string {
  const selection = JSON.stringify({ files, match, ids, testFile: MINITEST_FILE.source });
  return `ruby "$BAKEOFF_GUEST/run_${framework}.rb" ${quote(selection)}`;
}

/** Of a call such as `ruby -Ilib test/calc_test.rb`, the flags that say where code is found. */
function argumentsOfRuby([program, ...words]: string[]): string[] | undefined {
  const files = words.filter((word) => !word.startsWith('-') && MINITEST_FILE.test(word));
  if (program !== 'ruby' || files.length === 0) return undefined;
  const flags = words.join(' ').match(/(?<=^| )-[Ir] ?\S+/g) ?? [];
  return [...files, ...flags.map((flag) => flag.replace(' ', ''))];
}

function inBundle(program: string, { tree }: PlainSetup): string {
  return hasGemfile(tree) ? `bundle exec ${program}` : program;
}

function adviseOnDatabase({ tree }: PlainSetup): string | undefined {
  if (!hasDatabase(tree)) return undefined;
  return 'The test database has its schema. After you add a migration, run `RAILS_ENV=test bin/rails db:migrate`.';
}
