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
  const tree = { cwd: '.', paths: ['a_spec.lua'], files: new Map() };
  assert.equal(detect(tree, 'a_spec.lua'), undefined);

  const lua = defineEcosystem({
    name: 'lua',
    languages: [languageOf('a.lua').name],
    toolchain: [{ name: 'lua', version: ['--version'], parts: ['bin'] }],
    image: () => 'lua:5',
    detect: () => runIn('.', 'busted'),
  });
  ecosystems.ECOSYSTEMS.unshift(lua);
  context.after(() => ecosystems.ECOSYSTEMS.shift());

  assert.equal(detect(tree, 'a_spec.lua').runner, 'busted');
  assert.equal(detect(tree, 'a_test.go').runner, 'go');
  assert.equal(await ecosystems.parseSource('a.lua', 'function a() end'), undefined);
  assert.equal((await ecosystems.parseSource('a.py', 'def a(): pass')).declarations[0].name, 'a');
  assert.equal(lua.defaultInstall(tree, {}), undefined);
  assert.equal(withPreludes('luarocks make', tree), 'luarocks make');
  assert.deepEqual(ecosystems.toolEnvironment(places), environment);
  assert.equal(ecosystems.isDependencyFile('a.lua'), false);
  assert.equal(ecosystems.isSetupFile('a.lua'), false);
  assert.equal(ecosystems.isGeneratedName('a.lua'), false);
  assert.equal(ecosystems.settingsFileFor('a.lua'), undefined);
});

test('one table tells the language of a file, and whether it is code', () => {
  const names = ['a.mts', 'a.tsx', 'a.cjs', 'a.md'].map((path) => languageOf(path)?.name);
  assert.deepEqual(names, ['typescript', 'tsx', 'javascript', undefined]);
  const paths = ['a.go', 'a.sql', 'a.pyx', 'a.md'];
  assert.deepEqual(paths.filter(isCodeFile), ['a.go', 'a.sql', 'a.pyx']);
});
