import { askCheckout, isUrl } from '../../../adapters/git/mirror.ts';
import type { GitHub, Issue } from '../../../adapters/remote/github.ts';
import { quickHash } from '../../../cache/digest.ts';
import type { Project } from '../../bench/project.ts';
import type { FixCommit } from '../rank.ts';

const REFERENCE = /(?<![\w/])(?:#|gh-)(\d+)\b/gi;
/** An issue that is named with its repository, by a link or as "owner/name#1". */
const QUALIFIED =
  /(?:\[[^\]]*\]\()?(?:https?:\/\/(?:www\.)?([^/\s]+)\/)?([\w.-]+\/[\w.-]+)(?:#|\/issues\/|\/pull\/)(\d+)/g;
const CLOSING = /\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +#(\d+)/gi;
/** How GitHub marks the commit that merges or squashes a pull request. */
const OWN_REQUEST = /^Merge pull request #(\d+)|^.*\(#(\d+)\)$/;
/** A URL, or "git@host:owner/repo". */
const REMOTE =
  /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?(?:www\.|ssh\.)?(\w[\w.-]*)(?::\d+\/|[:/])([^/]+)\/([^/]+?)(?:\.git)?\/?$/;

/** Finds the issue that a commit closed. After one failure it says so, and stops asking. */
export class IssueFinder {
  private constructor(
    private readonly project: Project,
    private readonly name: string,
    private github: GitHub | undefined,
    private readonly notice: (text: string) => void,
  ) {}

  static async open(
    project: Project,
    source: string,
    notice: (text: string) => void,
  ): Promise<IssueFinder> {
    const origin = isUrl(source)
      ? source
      : await askCheckout(source, ['config', 'remote.origin.url']);
    const [, host = '', owner, repo] = (origin && isUrl(origin) && origin.match(REMOTE)) || [];
    const name = `${host}/${owner}/${repo}`;
    if (!owner || !repo || !isOnGitHub(host))
      return new IssueFinder(project, name, undefined, notice);
    const { GitHub } = await import('../../../adapters/remote/github.ts');
    return new IssueFinder(project, name, new GitHub({ owner, repo }), notice);
  }

  /** The issue that the commit or its pull request closes, or else that pull request. */
  async find({ id, message }: Pick<FixCommit, 'id' | 'message'>): Promise<Issue | undefined> {
    const named = [CLOSING, REFERENCE]
      .flatMap((pattern) => this.numbersIn(message, pattern))
      .slice(0, 4);
    const requests =
      named.length > 0 ? [] : ((await this.ask(id, (github) => github.pullRequestsOf(id))) ?? []);
    const numbers = new Set([...named, ...this.numbersIn(requests.join('\n'), CLOSING)]);
    const [, merged, squashed] = message.split('\n')[0]?.match(OWN_REQUEST) ?? [];
    let request = onlyRequestOf(requests);
    for (const number of numbers) {
      const issue = await this.ask(`#${number}`, (github) => github.issue(number));
      if (!issue) continue;
      if (!issue.isPullRequest) return issue;
      if (number === Number(merged ?? squashed)) request = issue;
      if (numbers.size < 8)
        for (const next of this.numbersIn(issue.body, CLOSING)) numbers.add(next);
    }
    return request;
  }

  /** The numbers of this repository's issues. Those of another's are left out. */
  private numbersIn(text: string, pattern: RegExp): number[] {
    const own = this.name.toLowerCase();
    const local = text.replace(QUALIFIED, (_, host = own.split('/')[0], name, number) =>
      `${host}/${name}`.toLowerCase() === own ? `#${number}` : '',
    );
    return [...local.matchAll(pattern)].map(([, number]) => Number(number));
  }

  private async ask<Answer>(
    question: string,
    request: (github: GitHub) => Promise<Answer>,
  ): Promise<Answer | undefined> {
    const { records } = this.project.bench;
    const address = `github/${quickHash(`${this.name} ${question}`)}`;
    const kept = records.read<{ answer: Answer; isSure?: true }>(address);
    // An earlier release kept "not found" for a private repository too, so that is asked again.
    const isFound = kept !== undefined && !isEmpty(kept.answer);
    if (isFound || kept?.isSure || !this.github) return kept?.answer;
    try {
      const answer = await request(this.github);
      records.write(address, { answer, isSure: true });
      return answer;
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      if (this.github) {
        const problem = `GitHub did not answer (${cause}), so no ticket comes from an issue.`;
        this.notice(`${problem} GITHUB_TOKEN may help.`);
      }
      this.github = undefined;
      return undefined;
    }
  }
}

/** A server of GitHub Enterprise may have any name, so the user's word for its API is taken. */
function isOnGitHub(host: string): boolean {
  const api = process.env.GITHUB_API_URL;
  return host === 'github.com' || (!!api && !api.startsWith('https://api.github.com'));
}

function onlyRequestOf([body, ...others]: string[]): Issue | undefined {
  return body && others.length === 0
    ? { title: '', body, url: '', isPullRequest: true }
    : undefined;
}

function isEmpty(answer: unknown): boolean {
  return answer === null || (Array.isArray(answer) && answer.length === 0);
}
