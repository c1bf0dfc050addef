import { homedir } from 'node:os';
import { join, posix } from 'node:path';
import { managerFolder } from '../../toolchains/versions.ts';
import { type Dependencies, findUp, nearestFolder } from '../dependencies.ts';
import { type DetectedSettings, runIn } from '../detected.ts';
import { defineEcosystem, type NamedVersions } from '../ecosystem.ts';
import { settingsByPattern } from '../settings.ts';
import { declared, GEMFILES, installCommand, resolveCommand } from './install.ts';
import { databaseSettings, isRailsApp } from './rails.ts';
import { followCall, testScripts } from './scripts.ts';
import { rubySyntax } from './syntax.ts';

const REQUIRED_NAME = /^[ \t]*require[ (]+["']([a-z\d_]+)/gim;
const LOCAL_TEST_LIBRARY = /^[ \t]*gem[ (]+["']((?:rspec|minitest)[\w-]*)["'].*\bpath\b.*/gm;
const OLDEST_RUBY = /required_ruby_version\s*=.*?>=\s*(\d+(?:\.\d+)*)/;
const GEMFILE_RUBY = /^ruby[ (]+["'](?:~> *)?(\d+\.\d+)/m;

/** The series that came out each Christmas, from 2018 on. */
const SERIES = ['2.6', '2.7', '3.0', '3.1', '3.2', '3.3', '3.4', '4.0'];

export const ruby = defineEcosystem({
  name: 'ruby',
  languages: ['ruby'],
  image: ({ ruby = '3' }) => `ruby:${ruby}`,
  toolchain: [
    {
      name: 'ruby',
      version: ['--version'],
      home: ['-e', 'print RbConfig::CONFIG["prefix"]'],
      livesInHome: true,
      parts: ['bin', 'lib', 'include', 'share/rubygems'],
    },
  ],
  versioned: {
    name: 'ruby',
    title: 'Ruby',
    program: 'ruby',
    seriesLength: 2,
    oldest: '2.7',
    condaName: 'ruby',
    pinFiles: ['.ruby-version'],
    folders: () => [
      join(managerFolder('RBENV_ROOT', '.rbenv'), 'versions'),
      join(homedir(), '.rubies'),
      join(homedir(), '.rvm/rubies'),
    ],
    readVersion: (home) => posix.basename(home).match(/^ruby-(\d+\.\d+\.\d+)$/)?.[1],
    seriesAt: (date) => SERIES[Math.max(0, date.getUTCFullYear() - 2019)] ?? '4.0',
    namedIn,
  },
  registry: {
    // A mirror's and a login's name has "__" for each dot of a host.
    variables: /^BUNDLE_(?!(PATH|LOCAL|GEM)__)(SSL_|RETRY$|TIMEOUT$|.*__)/,
    homeFiles: ['.bundle/config', '.gemrc'],
    caches: (folder) => ({
      BUNDLE_USER_CACHE: `${folder}/bundler`,
      BUNDLE_GLOBAL_GEM_CACHE: 'true',
    }),
  },
  environment: ({ deps }) => ({
    bins: [],
    env: {
      BUNDLE_PATH: `${deps}/bundle`,
      // A project's own .bundle/config would come before these variables.
      BUNDLE_APP_CONFIG: `${deps}/bundle`,
      BUNDLE_DEPLOYMENT: 'false',
      BUNDLE_FROZEN: 'false',
      BUNDLE_SILENCE_ROOT_WARNING: 'true',
      RUBYLIB: `${deps}/bundle/start`,
      DISABLE_SPRING: '1',
    },
  }),
  generated: /^(\.rspec_status|\.byebug_history|\.yardoc)$/,

  marker: /^(Gemfile|gems\.rb|.+\.gemspec)$/,
  dependencyFile: /(^|\/)(Gemfile([.-][\w.-]+)?|gems\.(rb|locked)|[^/]+\.gem(spec|file(\.lock)?))$/,
  setupFile: /(^|\/)config\/database\.yml$/,
  declared,
  question: resolveCommand,
  defaultInstall: installCommand,
  loading: {
    file: /\.rb$/,
    namesIn: (text) => [...text.matchAll(REQUIRED_NAME)].map(([, name = '']) => name),
  },

  tests: ['**/*_{spec,test}.rb', '**/spec/{support,fixtures,factories}/**'],
  onlyTests: ['spec/**/*.rb', '**/*_spec.rb'],
  testTitles: [/\bdef (test_\w+)/g, /\b(?:it|specify|test|scenario)[ (]+(["'])(.+?)\1/g],
  testSettings: [
    '**/{.rspec,.rspec-local,.simplecov}',
    '**/{spec,test}/{spec,rails,test}_helper.rb',
  ],
  // A Gemfile could put a folder of the attempt's in place of a test library.
  settingsFiles: [
    { file: /(^|\/)(Gemfile|gems\.rb)$/, withSettingsOf: settingsByPattern(LOCAL_TEST_LIBRARY) },
  ],
  configuration: ['**/{Gemfile,Gemfile.lock,gems.rb,gems.locked,Rakefile,*.gemspec}'],
  toolFiles: ['**/minitest/{autorun,*_plugin}.rb', 'lib/{minitest,rspec}.rb'],
  isEntryPoint: (_, path) => /^(app|exe|db\/migrate)\/.*(?<!_spec|_test)\.rb$/.test(path),
  syntax: rubySyntax,
  detect,

  testScripts,
  followCall,
  launcher: /(^|\/)bin\/(bundle|rails|rake|rspec)$/,
});

function detect(tree: Dependencies, file: string, text: string): DetectedSettings | undefined {
  const project = { ...tree, cwd: nearestFolder(tree, file, GEMFILES) };
  const otherwise = isRailsApp(project) ? 'rails' : 'minitest';
  const settings = runIn(project.cwd, usesRspec(project, file, text) ? 'rspec' : otherwise);
  return settings && { ...settings, ...databaseSettings(project) };
}

/** Minitest has specs too, which look much the same. */
function usesRspec(tree: Dependencies, file: string, text: string): boolean {
  if (/\bRSpec\b/.test(text)) return true;
  if (/\bMinitest\b/i.test(text) || !/(^|\/)spec\/|_spec\.rb$/.test(file)) return false;
  const isDeclared = [...tree.files.values()].some((one) => /["']rspec\b/.test(one));
  return isDeclared || tree.paths.includes(posix.join(tree.cwd, '.rspec'));
}

function namedIn(tree: Dependencies): NamedVersions {
  const series = tree.files.get(findUp(tree, GEMFILES) ?? '')?.match(GEMFILE_RUBY)?.[1];
  if (series) return { range: series, tested: [series] };
  const [, gemspec] =
    [...tree.files].find(
      ([path]) => path.endsWith('.gemspec') && posix.dirname(path) === tree.cwd,
    ) ?? [];
  const oldest = gemspec?.match(OLDEST_RUBY)?.[1];
  return { range: oldest && `>=${oldest}`, tested: [] };
}
