import { beside, edit, type Tree, textOf, withPrefix } from '../tree.ts';
import type { Language } from './language.ts';

const LEVEL = /^go 1\.(\d+).*$/m;
const FIRST_WITH_MIN = 21;

export const go: Language = {
  code: /\.go$/,
  tests: /_test\.go$|(^|\/)testdata\//,
  grammarOf: () => 'go',

  commands: { go: 'go test ./...' },
  failures: [/^ *--- FAIL: (\S+)/gm, /^FAIL\s+(\S+ \[.+\])/gm, /^(panic): /gm],

  privateFunction: /^func (?:\(.*?\) )?([a-z]\w+)\(/gm,
  moveModule: (path) => ({ to: withPrefix(path, 'core_') }),
  raiseLevel,
  reproScript: {
    path: 'scratch/repro/main.go',
    text: 'package main\n\nfunc main() { panic("reproduced") }\n',
  },

  beforeTestName: /^func Test(?!Main\b)/gm,
  skipTests: (text) =>
    text.replace(/^func Test\w*\((\w+) \*testing\.T\) \{/gm, '$&\n\t$1.SkipNow()\n'),
  addTest: (text, passes) =>
    `${text}\nfunc TestScratch_${passes}(t *testing.T) { t.${passes ? 'Log' : 'Error'}("scratch") }\n`,
  emptyTestFile: ({ path, text }) => ({
    path: beside(path, 'scratch_test.go'),
    text: `${text.match(/^package \w+/m)?.[0]}\n\nimport "testing"\n`,
  }),
  moveTest: (path) => ({ to: withPrefix(path, 'moved_') }),
};

function raiseLevel(tree: Tree, source: string): void {
  const minor = textOf(tree, 'go.mod').match(LEVEL)?.[1];
  if (!minor) return;
  const raised = Math.max(Number(minor) + 1, FIRST_WITH_MIN);
  edit(tree, 'go.mod', (text) => text.replace(LEVEL, `go 1.${raised}`));
  edit(tree, source, (text) => `${text}\nvar _ = min(1, 2)\n`);
}
