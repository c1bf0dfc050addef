import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { parentsOf } from '../../system/folders.ts';
import { anyOf } from '../../text/regexp.ts';
import { quote } from '../../text/shell.ts';
import { type Dependencies, findUp, outermostFolder } from '../dependencies.ts';
import { runIn } from '../detected.ts';
import { defineEcosystem } from '../ecosystem.ts';
import { java } from '../java/java.ts';
import { javaVersions, namedByGradle } from '../java/versions.ts';
import { INSTALL } from './install.ts';
import { withTestSettingsOf } from './settings.ts';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const BUILD_SCRIPTS = ['build.gradle', 'build.gradle.kts'];

/** Scripts among a project's sources are its product or its fixtures, and no part of its build. */
const BUILD_FILE =
  /^(?!(.*\/)?src\/[^/]+\/(resources|java|kotlin|groovy)\/).*(\.gradle(\.kts)?|\.versions\.toml|\.lockfile|(^|\/)gradle(-wrapper)?\.properties)$/;
const GRADLE_FOLDER_FILE = /^([^/]+\/)?gradle\/[^/]+\.(groovy|toml|properties|xml|keys)$/;
const BUILD_LOGIC_FILE = /(^|\/)(buildSrc|build-logic)\/.+\.(java|kts?|groovy|gradle|properties)$/;

/** Signs that configuring the build takes more than the dependency files. */
const READS_SOURCE = anyOf(
  /\bincludeBuild\b(?![ (]*['"]build-logic['"])/,
  /\.text\b|\b(getText|readText|readLines|readAllLines|readString|eachLine|fileContents)\b/,
  /(InputStream|Reader|\.inputStream|\.reader)\s*[({]/,
  /\b(listFiles|eachDir\w*|eachFile\w*)\b/,
  /\bapply[ (]+from\b(?!.*\.gradle(\.kts)?['"])/,
);

/** With a heap of this size, Gradle builds in its own process unless `org.gradle.jvmargs` is set. */
const JVM_OPTIONS = '-Xmx1g -XX:TieredStopAtLevel=1 -Dorg.gradle.daemon=false';

/** A link in Gradle's home to the release that the wrapper names, if that was downloaded. */
const WRAPPER_LINK = 'current';

export const gradle = defineEcosystem({
  name: 'gradle',
  languages: ['java', 'kotlin', 'groovy', 'scala'],
  image: ({ java = '21' }) => `gradle:jdk${java}`,
  toolchain: [
    ...java.toolchain.filter(({ name }) => name === 'java'),
    { name: 'gradle', version: ['--version'], parts: ['bin', 'lib', 'init.d'] },
  ],
  versioned: { ...javaVersions, namedIn: namedByGradle },
  registry: { variables: /^ORG_GRADLE_PROJECT_/, homeFiles: ['.gradle/gradle.properties'] },
  tests: ['**/src/testFixtures/**'],
  settingsFiles: [
    { file: /\.gradle(\.kts)?$|(^|\/)gradle\.properties$/, withSettingsOf: withTestSettingsOf },
  ],
  // No marker: a project with commands of its own may use Maven or ./gradlew, and no `gradle`.
  dependencyFile: anyOf(BUILD_FILE, GRADLE_FOLDER_FILE, BUILD_LOGIC_FILE),
  configuration: [
    '**/*.{gradle,gradle.kts,versions.toml}',
    '**/{gradlew,gradlew.bat,gradle.properties,gradle.lockfile}',
    '{,*/}gradle/*.{toml,properties,xml,keys}',
  ],
  toolFiles: ['**/{buildSrc,build-logic,gradle/wrapper}/**', '{,*/}gradle/*.groovy'],
  plainInstall: /^gradle( +-\S+)* +dependencies( +-\S+)*$/,
  defaultInstall: () => INSTALL,
  needsSource: ({ files }) =>
    [...files].some(([path, text]) => isBuildCode(path) && READS_SOURCE.test(text)),
  placeholders: (tree) => findProjectFolders(tree).map((folder) => `${folder}/.bakeoff`),
  prelude: (tree, command) =>
    /(^|[\s;&|(])gradle\s/.test(command) ? downloadDistribution(tree) : undefined,

  environment: ({ deps, home }) => ({
    bins: [`${deps}/gradle/${WRAPPER_LINK}/bin`],
    env: {
      GRADLE_USER_HOME: `${deps}/gradle`,
      GRADLE_OPTS: `${JVM_OPTIONS} "-Duser.home=${home}"`,
    },
  }),

  launcher: /(^|\/)gradlew$/,

  detect(tree, file) {
    const isMaven = outermostFolder(tree, file, 'pom.xml') !== undefined;
    return isMaven ? undefined : runIn(findBuildRoot(tree, file), 'gradle');
  },
});

function isBuildCode(path: string): boolean {
  return /\.(gradle|kts?|groovy|java)$/.test(path);
}

/** Gradle itself takes the nearest settings script. A single project needs none. */
function findBuildRoot(tree: Dependencies, file: string): string | undefined {
  const fromFile = { ...tree, cwd: posix.dirname(file) };
  const script = findUp(fromFile, SETTINGS) ?? findUp(fromFile, BUILD_SCRIPTS);
  return script && posix.dirname(script);
}

/** The folder of every included project must exist, even if it has no build script. */
function findProjectFolders({ files, paths }: Dependencies): string[] {
  const scripts = [...files].filter(([path]) => SETTINGS.includes(posix.basename(path)));
  const words = new Set(scripts.flatMap(([, text]) => text.split(/[^\p{L}\p{N}_.-]+/u)));
  const folders = new Set(paths.flatMap(parentsOf));
  const isProject = (folder: string): boolean =>
    folders.has(`${folder}/src`) || words.has(posix.basename(folder));
  return [...folders].filter((folder) => !/(^|\/)src\//.test(folder) && isProject(folder));
}

/**
 * A command that puts the wrapper's release where ./gradlew would, so that an agent can run that
 * too. It fails for an archive with the wrong checksum, but not for one that cannot be downloaded.
 */
function downloadDistribution(tree: Dependencies): string | undefined {
  const path = findUp(tree, ['gradle/wrapper/gradle-wrapper.properties']);
  const properties = tree.files.get(path ?? '') ?? '';
  const url = propertyOf(properties, 'distributionUrl');
  if (!url || !/^https?:\/\/.+\.zip$/.test(url)) return undefined;
  const checksum = propertyOf(properties, 'distributionSha256Sum');
  const folder = quote(distributionFolder(url));
  const archive = '"$TMPDIR/gradle.zip"';
  const steps = [
    `curl -fsSL --netrc-optional --connect-timeout 20 --retry 2 -o ${archive} ${quote(url)} || exit 0`,
    ...(checksum ? [`echo ${quote(checksum)}'  '${archive} | sha256sum -c -`] : []),
    'mkdir -p "$GRADLE_USER_HOME"',
    'cd "$GRADLE_USER_HOME"',
    `mkdir -p ${folder}`,
    `(cd ${folder} && { unzip -q ${archive} || jar xf ${archive}; })`,
    `ln -s ${folder}/* ${WRAPPER_LINK}`,
    `chmod +x ${WRAPPER_LINK}/bin/gradle`,
    `touch ${folder}/${quote(`${posix.basename(url)}.ok`)}`,
  ];
  return `sh -ec ${quote(steps.join('\n'))}`;
}

function propertyOf(properties: string, name: string): string | undefined {
  const value = properties.match(new RegExp(`^\\s*${name}\\s*[=:]\\s*(\\S+)`, 'm'))?.[1];
  return value?.replace(/\\(.)/g, '$1');
}

/** The wrapper names it after the MD5 of the URL, in base 36. */
function distributionFolder(url: string): string {
  const digest = createHash('md5').update(url).digest('hex');
  return `wrapper/dists/${posix.basename(url, '.zip')}/${BigInt(`0x${digest}`).toString(36)}`;
}
