import { posix } from 'node:path';
import { java, MAVEN } from '../ecosystems/java/java.ts';
import { shellWords } from '../shell.ts';
import { readJunit } from './formats/junit.ts';
import type { Runner } from './runner.ts';

const REPORTS = "find . -path '*/surefire-reports/TEST-*.xml'";

/** Keeps a filter that selects nothing from looking like a missing report. */
const EMPTY_SUITE = "echo '<testsuite/>'";

export const maven: Runner = {
  name: 'maven',
  ecosystem: java,
  compileError: /COMPILATION ERROR/,
  testFile: /(^|\/)(Test[^/]*|[^/]*(Tests?|TestCase))\.(java|kt|scala|groovy)$/,

  command({ files, match, args }) {
    const classes = files.map((file) => posix.parse(file).name + (match ? `#${match}` : ''));
    const selection = classes.length > 0 ? shellWords([`-Dtest=${classes.join(',')}`]) : '';
    const collect = `{ ${EMPTY_SUITE}; ${REPORTS} -exec cat {} +; } > "$BAKEOFF_REPORT"`;
    const test = `${MAVEN} --offline --fail-at-end ${args} ${selection} test`;
    return `${REPORTS} -delete; ${test}; code=$?; ${collect}; exit $code`;
  },

  read: readJunit,
};
