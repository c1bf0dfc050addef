import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseCandidates } from '../../manifest/parse-candidates.ts';
import { parseManifest } from '../../manifest/parse-manifest.ts';
import { Bench } from '../rig/bench.ts';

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
  test(`a manifest with ${name} reads as a clean one`, () => assert.deepEqual(parse(text), parse(CLEAN)));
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
  [CLEAN, `${CLEAN}  - {id: 7, fix_sha: abcd, oracle_from_fix: t}`, /m\.yaml:11: "7" is taken, at m\.yaml:5/],
]) {
  test(`it says where and why: ${message.source}`, () => assert.throws(() => parse(CLEAN.replace(from, to)), message));
}

test('a slip in a cap is refused, and a note of your own is only pointed out', () => {
  const candidates = (line) => parseCandidates(`candidates:\n  - key: a\n    profile: p\n    ${line}`, 'c.yaml', []);
  assert.throws(() => candidates('max_cost: 1'), /c\.yaml:4: .*"max_cost_usd"/);
  assert.match(candidates('reviewed_by: me').warnings[0], /c\.yaml:4: unknown key "reviewed_by" is ignored/);
  assert.equal(candidates('metered: false').candidates[0].agent, 'kitsoki');
});

test('bad input exits 2 with no stack trace', async () => {
  const bench = Bench.calc({ count: 2 }).agent('c').agent('b-c');
  const refusal = async (...args) => {
    const { code, stderr } = await bench.cli(...args);
    assert.equal(code, 2, stderr);
    assert.doesNotMatch(stderr, /\n\s+at /);
    return stderr;
  };
  assert.match(await refusal('run', '--bug', 'b3'), /no bug "b3"\. Did you mean/);
  assert.match(await refusal('run', '--trials', '999999999'), /limit is 100000/);
  bench.project.repo = '../nowhere';
  assert.equal((await bench.cli('run')).code, 2);
  bench.bugs[1].id = 'b1-b';
  assert.match(await refusal('status'), /would share the file name/);
  bench.frozen = true;
  bench.write({ 'projects/calc/manifest.yaml': Buffer.from('\uFEFFproject:', 'utf16le') });
  assert.match(await refusal('status'), /not UTF-8/);
  bench.write({ 'projects/calc/manifest.yaml': '#'.repeat(21 * 2 ** 20) });
  assert.match(await refusal('status'), /limit of 20 MB/);
});

test('a runner that bakeoff does not know is a label, where every oracle has its own command', () => {
  const text = CLEAN.replace('runner: ava', 'runner: bats\n  oracle: {run: bats test}');
  assert.equal(parse(text).bugs[0].oracle.run, 'bats test');
});
