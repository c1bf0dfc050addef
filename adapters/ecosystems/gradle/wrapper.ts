import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { quote } from '../../text/shell.ts';
import { type Dependencies, findUp } from '../ecosystem.ts';

/** A link in Gradle's home to the release that the wrapper names, if that was downloaded. */
export const WRAPPER_LINK = 'current';

/**
 * A command that puts the wrapper's release where ./gradlew would, so that an agent can run that
 * too. It fails for an archive with the wrong checksum, but not for one that cannot be downloaded.
 */
export function downloadDistribution(tree: Dependencies): string | undefined {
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
