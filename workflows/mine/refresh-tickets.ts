import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { onlyProject } from '../../domain/bench/projects.ts';
import { updateMirror } from '../../domain/environment/mirror.ts';
import { countAttemptedCells } from '../../domain/evidence/attempts.ts';
import { editManifest } from '../../domain/mining/manifest-file.ts';
import { readTicketSources, ticketFor } from '../../domain/mining/ticket/compose.ts';
import { IssueFinder } from '../../domain/mining/ticket/issues.ts';
import { withBugChanged } from '../../manifest/edit.ts';
import type { TicketSource } from '../../manifest/types.ts';
import { armBugs } from '../review/armed-bugs.ts';
import type { RunOptions } from '../run/run.ts';

/** The ids of the bugs whose tickets were made anew, and of those that were kept, by the reason. */
export interface RefreshedTickets {
  refreshed: string[];
  needs_review: string[];
  kept: Record<'attempted' | 'not_mined', string[]>;
}

const MINED: TicketSource[] = ['changelog', 'commit', 'observed'];

/** Makes the mined tickets again, as today's release would. One that an attempt rests on stays. */
export async function refreshTickets(
  matrix: Matrix,
  options: RunOptions,
): Promise<RefreshedTickets> {
  const { bugs } = matrix;
  const project = onlyProject(matrix.projects);
  const mined = bugs.filter((bug) => MINED.includes(bug.ticketSource) && !bug.reviewed);
  const free = mined.filter((bug) => countAttemptedCells(bug) === 0);
  const idsOf = (all: Bug[], less: Bug[]): string[] =>
    all.filter((bug) => !less.includes(bug)).map(({ id }) => id);
  const result: RefreshedTickets = {
    refreshed: [],
    needs_review: [],
    kept: { attempted: idsOf(mined, free), not_mined: idsOf(bugs, mined) },
  };
  const source = await updateMirror(project, options.signal);
  const issues = await IssueFinder.open(project, source, (text) =>
    options.listener({ type: 'notice', text }),
  );
  for (const armed of await armBugs(matrix, free, options)) {
    const { bug, resolved, solution } = armed;
    const id = resolved.commits.fix;
    const message = String(await bug.mirror.run(['log', '-1', '--format=%B', id, '--']));
    const sources = await readTicketSources(bug, armed, {
      message,
      issue: await issues.find({ id, message }),
    });
    const { issue_url, ...entry } = ticketFor(bug, sources, solution);
    editManifest(project, (text) =>
      withBugChanged(text, bug.id, { ...entry, ...(issue_url && { issue_url }) }),
    );
    result.refreshed.push(bug.id);
    if (entry.needs_review) result.needs_review.push(bug.id);
  }
  return result;
}
