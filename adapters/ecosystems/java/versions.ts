import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../../../cache/files.ts';
import { compareVersions, managerFolder, type Versioned } from '../../toolchains/versions.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import type { NamedVersions } from '../ecosystem.ts';

/** The long-lived releases, newest first. Few projects use any other. */
const RELEASES = [
  { series: '25', month: '2025-09' },
  { series: '21', month: '2023-09' },
  { series: '17', month: '2021-09' },
  { series: '11', month: '2018-09' },
];

/** For an old language level, the first JDK that no longer compiles it. */
const DROPPED_BY: Record<string, string> = { 5: '9', 6: '12', 7: '20' };

const MAVEN_LEVEL = /<(?:maven\.compiler\.)?(?:release|source|target)>([^<]+)</g;
const GRADLE_TOOLCHAIN = /(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/;
const GRADLE_LEVEL = /(?:(?:source|target)Compatibility|options\.release)\b[^\d\n]*(\d[\d._]*)/g;

export const javaVersions: Versioned = {
  name: 'java',
  title: 'Java',
  program: 'java',
  seriesLength: 1,
  normalize,
  oldest: '8',
  condaName: 'openjdk',
  pinFiles: ['.java-version'],
  folders: () => ['/usr/lib/jvm', join(managerFolder('SDKMAN_DIR', '.sdkman'), 'candidates/java')],
  readVersion,
  variables: ({ home }) => ({ JAVA_HOME: dirname(dirname(realpathSync(join(home, 'bin/javac')))) }),
  seriesAt: (date) => RELEASES.find(({ month }) => month <= date.toISOString())?.series ?? '8',
};

/** Java 8 calls itself 1.8. */
function normalize(version: string): string {
  return version.replaceAll('_', '.').replace(/^1\./, '');
}

/** A runtime with no compiler does not count. */
function readVersion(home: string): string | undefined {
  const version = readText(join(home, 'release'))?.match(/^JAVA_VERSION="([\d._]+)/m)?.[1];
  return version && existsSync(join(home, 'bin/javac')) ? normalize(version) : undefined;
}

export function namedByMaven(tree: Dependencies): NamedVersions {
  const pom = (tree.files.get(findUp(tree, ['pom.xml']) ?? '') ?? '').replace(
    /<!--.*?-->|<profiles>.*?<\/profiles>/gs,
    '',
  );
  const properties = new Map(
    [...pom.matchAll(/<([\w.-]+)>([^<]*)<\/\1>/g)].map(([, name, value]) => [`\${${name}}`, value]),
  );
  const written = [...pom.matchAll(MAVEN_LEVEL)].map(([, level = '']) => level);
  // Spring Boot's parent takes the level from this property.
  const levels = [...written, `\${java.version}`];
  return namedByLevels(levels.map((level) => properties.get(level) ?? level));
}

export function namedByGradle({ files }: Dependencies): NamedVersions {
  const scripts = [...files].flatMap(([path, text]) =>
    /\.gradle(\.kts)?$/.test(path) ? text : [],
  );
  const text = scripts.join('\n');
  const exact = text.match(GRADLE_TOOLCHAIN)?.[1];
  if (exact) return { range: exact, tested: [exact] };
  return namedByLevels([...text.matchAll(GRADLE_LEVEL)].map(([, level = '']) => level));
}

function namedByLevels(written: string[]): NamedVersions {
  const levels = written.map((one) => normalize(one.trim())).filter((one) => /^\d+$/.test(one));
  const newest = levels.sort(compareVersions).at(-1);
  if (!newest) return { tested: [] };
  const limit = DROPPED_BY[newest];
  return { range: limit ? `>=${newest} <${limit}` : `>=${newest}`, tested: [] };
}
