// The install fetches what CMake would download while it configures.
import type { Dependencies } from '../dependencies.ts';
import { CMAKE_FILE, plainText, readFlat } from './commands.ts';

const FETCHES = /^fetchcontent_(declare|makeavailable|populate)$/;

const FOLDER = '"$BAKEOFF_DEPS/cmake"';

/** An initial cache for `cmake -C`, which says where each download is. run.mjs reads it too. */
export const FETCHED = '"$BAKEOFF_DEPS/cmake/fetched.cmake"';

const USE_DOWNLOADS = `file(GLOB folders "\${CMAKE_CURRENT_LIST_DIR}/*-src")
foreach(folder IN LISTS folders)
  string(REGEX REPLACE "^.*/(.*)-src$" "\\\\1" name "\${folder}")
  string(TOUPPER "\${name}" name)
  set(FETCHCONTENT_SOURCE_DIR_\${name} "\${folder}" CACHE PATH "")
endforeach()`;

/** The commands of a script that declare a download. */
export function declaredDownloads(script: string): string {
  const commands = readFlat(script).filter(({ name }) => FETCHES.test(name));
  return commands.map(plainText).join('\n');
}

export function hasDownloads({ files }: Dependencies): boolean {
  return [...files].some(([path, text]) => CMAKE_FILE.test(path) && declaredDownloads(text) !== '');
}

/**
 * Only the downloaded sources are kept. A failure after "Configuring done" does not count: the fix's
 * scripts are configured on the baseline's tree, which may lack a file that they list.
 */
export function downloadCommand(options: string): string {
  const log = '"$TMPDIR/configure.log"';
  const places = `-S . -B "$TMPDIR/build" -DFETCHCONTENT_BASE_DIR=${FOLDER}`;
  return [
    `mkdir -p ${FOLDER}`,
    `cat > ${FETCHED} <<'END'\n${USE_DOWNLOADS}\nEND`,
    `cmake ${options} ${places} > ${log}`,
    `rm -rf ${FOLDER}/*-build ${FOLDER}/*-subbuild`,
    `grep -q 'Configuring done' ${log}`,
  ].join('\n');
}
