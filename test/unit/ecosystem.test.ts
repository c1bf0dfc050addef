import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runIn } from '../../adapters/ecosystems/detected.ts';
import { defineEcosystem } from '../../adapters/ecosystems/ecosystem.ts';
import * as ecosystems from '../../adapters/ecosystems/index.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { isCodeFile, languageOf } from '../../adapters/syntax/languages.ts';
import { withPreludes } from '../../domain/environment/install-plan.ts';

test('a language with only the required members is detected, and disturbs no other', async (context) => {
  const places = { workspace: '/w', deps: '/d', home: '/h', cwd: '/w', online: false };
  const environment = ecosystems.toolEnvironment(places);
  const tree = { cwd: '.', paths: ['a_spec.rb'], files: new Map() };
  assert.equal(detect(tree, 'a_spec.rb'), undefined);

  const ruby = defineEcosystem({
    name: 'ruby',
    languages: ['ruby'],
    toolchain: [{ name: 'ruby', version: ['--version'], parts: ['bin'] }],
    image: () => 'ruby:3',
    detect: () => runIn('.', 'rspec'),
  });
  ecosystems.ECOSYSTEMS.unshift(ruby);
  context.after(() => ecosystems.ECOSYSTEMS.shift());

  assert.equal(detect(tree, 'a_spec.rb').runner, 'rspec');
  assert.equal(detect(tree, 'a_test.go').runner, 'go');
  assert.equal(await ecosystems.parseSource('a.rb', 'def a; end'), undefined);
  assert.equal((await ecosystems.parseSource('a.py', 'def a(): pass')).declarations[0].name, 'a');
  assert.equal(ruby.defaultInstall(tree, {}), undefined);
  assert.equal(withPreludes('bundle install', tree), 'bundle install');
  assert.deepEqual(ecosystems.toolEnvironment(places), environment);
  assert.equal(ecosystems.isDependencyFile('a.rb'), false);
  assert.equal(ecosystems.isSetupFile('a.rb'), false);
  assert.equal(ecosystems.isGeneratedName('a.rb'), false);
  assert.equal(ecosystems.settingsFileFor('a.rb'), undefined);
});

test('one table tells the language of a file, and whether it is code', () => {
  const names = ['a.mts', 'a.tsx', 'a.cjs', 'a.md'].map((path) => languageOf(path)?.name);
  assert.deepEqual(names, ['typescript', 'tsx', 'javascript', undefined]);
  const paths = ['a.go', 'a.sql', 'a.pyx', 'a.md'];
  assert.deepEqual(paths.filter(isCodeFile), ['a.go', 'a.sql', 'a.pyx']);
});
