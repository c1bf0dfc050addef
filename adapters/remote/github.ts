import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { throttling } from '@octokit/plugin-throttling';

export interface Issue {
  title: string;
  body: string;
  url: string;
  isPullRequest: boolean;
}

const LONGEST_WAIT_S = 90;
const TIMEOUT_MS = 20_000;

/** Reads one repository's issues. A token is optional, and raises the rate limit. */
export class GitHub {
  private readonly octokit;
  private visibility?: Promise<unknown>;

  constructor(private readonly repository: { owner: string; repo: string }) {
    const retry = (seconds: number, _: object, __: object, count: number): boolean =>
      seconds <= LONGEST_WAIT_S && count < 2;
    const fetchInTime: typeof fetch = (url, init) =>
      fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
    this.octokit = new (Octokit.plugin(throttling, paginateRest))({
      auth: process.env.GITHUB_TOKEN || process.env.GH_TOKEN || undefined,
      baseUrl: process.env.GITHUB_API_URL || undefined,
      request: { fetch: fetchInTime },
      throttle: { onRateLimit: retry, onSecondaryRateLimit: retry },
    });
  }

  /** Null if there is none. */
  async issue(number: number): Promise<Issue | null> {
    const asked = this.octokit.request('GET /repos/{owner}/{repo}/issues/{issue_number}', {
      ...this.repository,
      issue_number: number,
    });
    const data = (await asked.catch((error) => this.unlessAbsent(error)))?.data;
    return data
      ? {
          title: data.title,
          body: data.body ?? '',
          url: data.html_url,
          isPullRequest: 'pull_request' in data,
        }
      : null;
  }

  /** The descriptions of the pull requests that brought a commit in. */
  async pullRequestsOf(commit: string): Promise<string[]> {
    const asked = this.octokit.paginate('GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls', {
      ...this.repository,
      commit_sha: commit,
    });
    return ((await asked.catch((error) => this.unlessAbsent(error))) ?? []).map(
      ({ body }) => body ?? '',
    );
  }

  /** GitHub says "not found" also of all that is in a repository which the caller may not see. */
  private async unlessAbsent(error: Error & { status?: number }): Promise<undefined> {
    if (![404, 410, 422].includes(error.status ?? 0)) throw error;
    const { owner, repo } = this.repository;
    this.visibility ??= this.octokit.request('GET /repos/{owner}/{repo}', { owner, repo });
    await this.visibility.catch((cause: Error & { status?: number }) => {
      throw cause.status === 404
        ? new Error(`${owner}/${repo} is private, or is not there`)
        : cause;
    });
    return undefined;
  }
}
