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
    const data = (await asked.catch(unlessAbsent))?.data;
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
    return ((await asked.catch(unlessAbsent)) ?? []).map(({ body }) => body ?? '');
  }
}

function unlessAbsent(error: Error & { status?: number }): undefined {
  if (![404, 410, 422].includes(error.status ?? 0)) throw error;
  return undefined;
}
