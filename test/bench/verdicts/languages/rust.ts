import { beside, editAll, insertBeforeLastBrace, stemOf, withPrefix } from '../tree.ts';
import type { Language, Move } from './language.ts';

const INLINE_TESTS = /^#\[cfg\(test\)\]\s*mod \w+ \{/m;
const OLDEST_MINOR = /^(rust-version *= *"1\.)(\d+)/m;

export const rust: Language = {
  code: /\.rs$/,
  tests: /(^|\/)tests(\/|\.rs$)/,
  inlineTests: INLINE_TESTS,
  grammarOf: () => 'rust',

  commands: { cargo: 'cargo test --offline --no-fail-fast' },
  // A doctest's name holds its file and line, which an attempt may change.
  failures: [/^test (?:\S+ - )?(\S+).* \.\.\. FAILED$/gm],

  privateFunction: /^fn (\w+)/gm,
  moveModule,
  raiseLevel: (tree) => editAll(tree, /(^|\/)Cargo\.toml$/, raiseLevel),
  reproScript: { path: 'examples/repro.rs', text: 'fn main() {\n    panic!("reproduced");\n}\n' },

  beforeTestName: /#\[test\]\s*fn /g,
  skipTests: (text) => text.replaceAll('#[test]', '#[test] #[ignore]'),
  addTest(text, passes) {
    const test = `\n#[test]\nfn scratch_${passes}() {\n    assert!(${passes});\n}\n`;
    return INLINE_TESTS.test(text) ? insertBeforeLastBrace(text, test) : text + test;
  },
  emptyTestFile: ({ path }) => ({
    path: path.replace(/(^|\/)(src|tests)\/.*/, '$1tests/scratch.rs'),
    text: '',
  }),
  moveTest: (path) => ({ to: withPrefix(path, 'moved_') }),
};

function moveModule(path: string): Move | undefined {
  const name = stemOf(path);
  if (name === 'main' || name === 'mod') return undefined;
  if (name !== 'lib') return { to: beside(path, `${name}/mod.rs`) };
  return {
    to: beside(path, 'inner.rs'),
    follow: (tree) => tree.set(path, 'mod inner;\npub use crate::inner::*;\n'),
  };
}

function raiseLevel(text: string): string {
  if (OLDEST_MINOR.test(text))
    return text.replace(OLDEST_MINOR, (_, before, minor) => `${before}${Number(minor) + 1}`);
  if (/^edition\b/m.test(text)) return text.replace(/^(edition *= *)"201\d"/m, '$1"2021"');
  return text.replace(/^\[package\]$/m, '$&\nedition = "2018"');
}
