import { outermostFolder } from '../dependencies.ts';
import { runIn } from '../detected.ts';
import { defineEcosystem } from '../ecosystem.ts';
import { settingsByPattern } from '../settings.ts';
import { javaSyntax } from './syntax.ts';
import { javaVersions, namedByMaven } from './versions.ts';

/**
 * Plugins that judge style, licences or coverage. They say nothing of a fix, and need files that
 * install lacks.
 */
const SKIPPED = [
  'checkstyle',
  'rat',
  'enforcer',
  'license',
  'jacoco',
  'animal.sniffer',
  'spotless.check',
  'pmd',
];

export const SKIP_FLAGS = SKIPPED.map((plugin) => `-D${plugin}.skip`);

export const MAVEN = [
  'mvn --batch-mode --quiet -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false',
  ...SKIP_FLAGS,
].join(' ');

/**
 * Surefire fetches its JUnit provider only when it finds a test, so each module is given an empty
 * one for a moment.
 */
const installWith = (
  runnerArgs = '',
): string => `for module in $(find . -name pom.xml -exec dirname {} +); do
  mkdir -p "$module/src/test/java" && echo 'public class EmptyTest {}' > "$module/src/test/java/EmptyTest.java"
done
${MAVEN} ${runnerArgs} -Dmaven.test.failure.ignore test || exit
find . -type d '(' -name target -o -path '*/src/test/java' ')' -prune -exec rm -rf {} +`;

const SUREFIRE_PLUGIN = /<plugin>(?:(?!<\/plugin>).)*?(maven-surefire-plugin).*?<\/plugin>/s;
const TEST_ELEMENT =
  /<(?<name>[\w.-]*(?:(?<![a-z])test|Test|surefire|argLine)[\w.-]*)(?:\s*\/>|[\s>].*?<\/\k<name>\s*>)/s;

/** A part of a pom.xml that is about running tests: Surefire's plugin, its properties or the test folders. */
const TEST_SETTING = new RegExp(`${SUREFIRE_PLUGIN.source}|${TEST_ELEMENT.source}`, 'gs');

export const java = defineEcosystem({
  name: 'java',
  languages: ['java', 'kotlin'],
  image: ({ java = '21' }) => `maven:3-eclipse-temurin-${java}`,
  toolchain: [
    { name: 'java', version: ['--version'], parts: ['bin', 'lib', 'conf', 'release'] },
    { name: 'mvn', version: ['--version'], parts: ['bin', 'boot', 'conf', 'lib'] },
  ],
  versioned: { ...javaVersions, namedIn: namedByMaven },
  // Maven's settings.xml may hold secrets, so only an install gets it.
  etc: ['java*', 'maven/m2.conf', 'maven/logging'],
  registry: { homeFiles: ['.m2/settings.xml'], systemFiles: ['/etc/maven/settings.xml'] },
  syntax: javaSyntax,
  onlyTests: ['**/src/test/**'],
  settingsFiles: [{ file: /(^|\/)pom\.xml$/, withSettingsOf: settingsByPattern(TEST_SETTING) }],
  marker: /^pom\.xml$/,
  dependencyFile: /(^|\/)(pom\.xml|\.mvn\/(extensions\.xml|[^/]+\.config))$/,
  configuration: ['**/{pom.xml,mvnw}'],
  toolFiles: ['**/junit-platform.properties', '**/.mvn/**', '**/META-INF/services/org.junit.*'],
  plainInstall: /^mvn( +-\S+)* +dependency:(go-offline|resolve)( +-\S+)*$/,
  defaultInstall: (_, { runnerArgs }) => installWith(runnerArgs),
  launcher: /(^|\/)mvnw$/,

  environment: ({ deps, home }) => ({
    bins: [],
    env: {
      MAVEN_OPTS: `-Dmaven.repo.local=${deps}/maven -Duser.home=${home} -XX:TieredStopAtLevel=1`,
    },
  }),

  detect: (tree, file) => runIn(outermostFolder(tree, file, 'pom.xml'), 'maven'),
});
