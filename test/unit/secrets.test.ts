import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { Repository } from '../../adapters/git/repository.ts';
import { textFile } from '../../adapters/system/folders.ts';
import { maskPatch } from '../../domain/attempt/safe-patch.ts';
import { possibleSecretsIn, secretsIn } from '../../domain/evidence/secret-variables.ts';
import { maskSecrets, Secrets } from '../../domain/evidence/secrets.ts';
import { Repo } from '../rig/repo.ts';

for (const [title, secrets, text, masked] of [
  ['a secret is masked each time', ['sesame12'], 'sesame12 sesame12', '[masked] [masked]'],
  ['a short value is not masked', ['sesame1'], 'sesame1', 'sesame1'],
  ['a secret is masked as JSON writes it', ['open"sesame'], '"open\\"sesame"', '"[masked]"'],
  ['one line of a secret is masked', ['first-line\nsecond-line'], 'second-line', '[masked]'],
  [
    'the longer of two secrets is masked whole',
    ['sesame12', 'sesame1234'],
    'sesame1234',
    '[masked]',
  ],
]) {
  test(title, () => assert.equal(new Secrets(secrets).mask(text), masked));
}

test('a secret is masked in a URL', () => {
  assert.equal(new Secrets(['open/se+same']).mask('?k=open%2Fse%2Bsame'), '?k=[masked]');
});

test('a secret is masked anywhere in base64, however that is wrapped', () => {
  const cases = fc.record({
    secret: fc.string({ minLength: 8, maxLength: 120, size: 'max' }),
    before: fc.string(),
    after: fc.string(),
    encoding: fc.constantFrom('base64', 'base64url'),
    lineBreak: fc.constantFrom('', '\n', '\r\n', '\\n'),
  });
  const isMasked = ({ secret, before, after, encoding, lineBreak }) => {
    const encoded = Buffer.from(before + secret + after).toString(encoding);
    return new Secrets([secret])
      .mask(encoded.replace(/.{16}/g, `$&${lineBreak}`))
      .includes('[masked]');
  };
  fc.assert(fc.property(cases, isMasked), { seed: 1, numRuns: 100 });
});

for (const [name, value, secrets] of [
  ['API_KEY', 'sesame-1', ['sesame-1']],
  ['GH_PAT', 'sesame', ['sesame']],
  ['DB_PASSWORD', 'sesame', ['sesame']],
  ['OTHER', 'ghp_abcdefghijklmnop', ['ghp_abcdefghijklmnop']],
  ['DATABASE_URL', 'postgres://me:a%21b@db/app', ['me:a%21b', 'a%21b', 'me:a!b', 'a!b']],
  ['DATABASE_URL', 'postgres://postgres:postgres@db/app', ['postgres:postgres']],
  ['OPENAI_API_KEY', 'placeholder', []],
  ['GIT_AUTHOR_NAME', 'Some Body', []],
  ['MODEL', 'model-4-5-20250929', []],
  ['PATH', '/usr/bin', []],
]) {
  test(`${name}=${value} holds ${secrets.length > 0 ? 'a' : 'no'} secret`, () => {
    assert.deepEqual(secretsIn({ [name]: value }), secrets);
  });
}

test('a passed variable is taken for a secret on less evidence', () => {
  assert.deepEqual(possibleSecretsIn({ A: 'abcdefgh12345678', B: 'production' }), [
    'abcdefgh12345678',
  ]);
});

for (const [text, masked] of [
  ['Authorization: Bearer abcd1234', 'Authorization: Bearer [masked]'],
  ['{"token": "abcd1234"}', '{"token": "[masked]"}'],
  ['https://me:word@example.com/a', 'https://[masked]@example.com/a'],
]) {
  test(`output is masked as ${masked}`, () => assert.equal(maskSecrets(text), masked));
}

describe('a patch', () => {
  const repo = new Repo();
  const baseline = repo.commit({ 'old.txt': '# sesame12\n2\n3\n4\n5\n6\n' });
  const repository = new Repository(`${repo.folder}/.git`);

  async function masked(path, text) {
    const file = { ...textFile(''), content: Buffer.from(text, 'latin1') };
    const tree = await repository.applyEdits(baseline, new Map([[path, file]]));
    const exact = await repository.diff(baseline, tree);
    return (await maskPatch(repository, baseline, exact, new Secrets(['sesame12'])))?.patch;
  }

  test('is masked in names and binary files, and keeps every other byte', async () => {
    const tree = await repository.applyPatch(
      baseline,
      await masked('sesame12.bin', '\0\xffsesame12'),
    );
    const [content] = await repository.blobs([`${tree}:[masked].bin`]);
    assert.equal(content.toString('latin1'), '\0\xff[masked]');
  });

  test('is masked in the lines around a change', async () => {
    assert.match(String(await masked('old.txt', '# sesame12\n3\n4\n5\n6\n')), /^ # \[masked\]$/m);
  });

  test('stays as it is if it does not show the secret in a file', async () => {
    assert.equal(await masked('old.txt', '# sesame12\n2\n3\n4\n5\n6\n7\n'), undefined);
  });
});
