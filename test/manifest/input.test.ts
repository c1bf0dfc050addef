import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parseCandidates } from '../../manifest/parse-candidates.ts';
import { parseManifest } from '../../manifest/parse-manifest.ts';
import { Source } from '../../manifest/source.ts';
import { Bench, calcRepo } from '../rig/bench.ts';

const CLEAN = `project:
  id: calc
  runner: ava
bugs:
  - id: "7"
    fix_sha: "0350e12"
    ticket: |
      Two lines,
      déjà vu.
    oracle_from_fix: [test/a b.js]
`;

const parse = (text) => parseManifest(text, 'm.yaml', ['ava']);

for (const [name, text] of Object.entries({
  'a BOM': `\uFEFF${CLEAN}`,
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'bare numbers': CLEAN.replaceAll('"', ''),
  'an upper-case SHA': CLEAN.replace('"0350e12"', '0350E12'),
  'an anchor': `${CLEAN.replace('runner: ava', '<<: {runner: &r ava}')}    runner: *r\n`,
  'empty keys': `${CLEAN}    baseline_sha:\n    pr: null\n`,
  'a Windows path': CLEAN.replace('[test/a b.js]', '.\\test\\a b.js'),
})) {
  test(`a manifest with ${name} reads as a clean one`, () =>
    assert.deepEqual(parse(text), parse(CLEAN)));
}

for (const [from, to, message] of [
  ['ticket:', 'tiket:', /m\.yaml:7: unknown key "tiket"\. Did you mean "ticket"\?/],
  ['runner: ava', 'runner: avaa', /m\.yaml:3: unknown runner "avaa"\. Did you mean "ava"\?/],
  ['"7"', '../up', /m\.yaml:5: bugs\[0\]\.id must be up to 64 letters/],
  ['test/a b.js', '../../etc/passwd', /m\.yaml:10: .* leaves its folder/],
  ['"0350e12"', 'main', /m\.yaml:6: .*must be a commit id/],
  ['  runner', '\trunner', /m\.yaml:3: not valid YAML/],
  ['runner: ava', 'runner: *absent', /m\.yaml:3: .*no anchor &absent/],
  ['runner: ava', 'timeout: soon', /m\.yaml:3: "soon" is not a time/],
  [CLEAN, '', /m\.yaml:1: the file must be a set/],
  [
    CLEAN,
    `${CLEAN}  - {id: 7, fix_sha: abcd, oracle_from_fix: t}`,
    /m\.yaml:11: "7" is taken, at m\.yaml:5/,
  ],
]) {
  test(`it says where and why: ${message.source}`, () =>
    assert.throws(() => parse(CLEAN.replace(from, to)), message));
}

function candidatesWith(line) {
  return parseCandidates(`candidates:\n  - key: a\n    profile: p\n    ${line}`, 'c.yaml', []);
}

test('a misspelt cap is refused', () => {
  assert.throws(() => candidatesWith('max_cost: 1'), /c\.yaml:4: .*"max_cost_usd"/);
});

test("a candidate's key of your own is only pointed out", () => {
  const { warnings } = candidatesWith('reviewed_by: me');
  assert.match(warnings[0], /c\.yaml:4: unknown key "reviewed_by" is ignored/);
});

test('a candidate with a profile is a kitsoki agent', () => {
  assert.equal(candidatesWith('metered: false').candidates[0].agent, 'kitsoki');
});

test('only an explicit null removes a file', () => {
  const removed = (value) =>
    candidatesWith(`files:\n      AGENTS.md: ${value}`).candidates[0].removedFiles;
  assert.deepEqual(['null', '~', ''].map(removed), [['AGENTS.md'], ['AGENTS.md'], []]);
});

for (const [setting, message] of [
  ['baseline: b', /c\.yaml:6: .*"b".*\ba\b/],
  ['worth_usd: -5', /c\.yaml:6: .*worth_usd/],
  ['bugs_per_month: many', /c\.yaml:6: .*bugs_per_month/],
]) {
  test(`a decision with "${setting}" is refused`, () =>
    assert.throws(() => candidatesWith(`\ndecision:\n  ${setting}`), message));
}

describe('bad input exits 2 with no stack trace', () => {
  const { repo, bugs } = calcRepo();
  const newBench = () => new Bench({ repo, bugs: structuredClone(bugs) }).agent('c').agent('b-c');

  async function refusal(bench, ...args) {
    const { code, stderr } = await bench.cli(...args);
    assert.equal(code, 2, stderr);
    assert.doesNotMatch(stderr, /\n\s+at /);
    return stderr;
  }

  function refusalOfManifest(content) {
    const bench = newBench();
    bench.frozen = true;
    bench.write({ 'projects/calc/manifest.yaml': content });
    return refusal(bench, 'status');
  }

  test('an unknown bug', async () => {
    assert.match(await refusal(newBench(), 'run', '--bug', 'b3'), /no bug "b3"\. Did you mean/);
  });

  test('too many trials', async () => {
    assert.match(await refusal(newBench(), 'run', '--trials', '999999999'), /limit is 100000/);
  });

  test('a repository that does not exist', async () => {
    const bench = newBench();
    bench.project.repo = '../nowhere';
    await refusal(bench, 'run');
  });

  test('two cells that would share a file name', async () => {
    const bench = newBench();
    bench.bugs[1].id = 'b1-b';
    assert.match(await refusal(bench, 'status'), /would share the file name/);
  });

  test('a manifest in UTF-16', async () => {
    assert.match(await refusalOfManifest(Buffer.from('\uFEFFproject:', 'utf16le')), /not UTF-8/);
  });

  test('a manifest that is too large', async () => {
    assert.match(await refusalOfManifest('#'.repeat(21 * 2 ** 20)), /limit of 20 MB/);
  });
});

test('an unknown runner is only a label where every oracle has its own command', () => {
  const text = CLEAN.replace('runner: ava', 'runner: bats\n  oracle: {run: bats test}');
  assert.equal(parse(text).bugs[0].oracle.run, 'bats test');
});

test('aliases that expand to millions of values are refused', () => {
  const list = (item, length) => `[${Array(length).fill(item)}]`;
  const text = `a: &a ${list('x', 10_000)}\nb: &b ${list('*a', 300)}\nc: ${list('*b', 300)}\n`;
  assert.throws(() => new Source(text, 'm.yaml'), /m\.yaml:2: .*aliases.*1,000,000/);
});

test('an alias inside its own anchor is refused', () => {
  assert.throws(() => new Source('a: 1\nb: &b [*b]\n', 'm.yaml'), /m\.yaml:2: .*aliases/);
});

test('every bug of a large manifest may share one anchor', () => {
  const text = `env: &env { A: a, B: b }\nbugs:\n${'  - env: *env\n'.repeat(200)}`;
  assert.deepEqual(new Source(text, 'm.yaml').data.bugs[199], { env: { A: 'a', B: 'b' } });
});
