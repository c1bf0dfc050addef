import { readGitlabJobs } from './gitlab.ts';
import type { TestJob } from './job.ts';

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const GITLAB = '.gitlab-ci.yml';

export const JOB_FILE = /^\.github\/.+\.ya?ml$|^\.gitlab-ci\.yml$/;

/** Such jobs run a part of the tests, or run them in an unusual way. */
const SPECIAL =
  /e2e|end.to.end|browser|nightly|bench|release|publish|deploy|cov|lint|docs|fuzz|minim/i;

/** The jobs that may run tests, the likeliest first. */
export async function readTestJobs(files: Map<string, string>): Promise<TestJob[]> {
  const jobs = await readGitlabJobs(GITLAB, files.get(GITLAB) ?? '');
  for (const path of [...files.keys()].filter((one) => WORKFLOW.test(one))) {
    const { readGithubJobs } = await import('./github.ts');
    jobs.push(...(await readGithubJobs(path, files)));
  }
  return jobs
    .filter(({ steps }) => steps.length > 0)
    .sort((left, right) => rank(left) - rank(right));
}

/** Among the rest, the job with the shortest name is likeliest to be the plain one. */
function rank({ name }: TestJob): number {
  return 200 * Number(SPECIAL.test(name)) - 100 * Number(/test/i.test(name)) + name.length;
}
