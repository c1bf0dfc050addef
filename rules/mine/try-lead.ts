import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import type { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { arm } from '../arm/arm.ts';
import { answerOf } from '../audit/answer.ts';
import { findInTicket } from '../audit/in-text.ts';
import { bugOf, type Project, readManifest } from '../bench/project.ts';
import { inspect } from '../inspect.ts';
import { type BugView, viewBug } from '../view/bug.ts';
import { propose } from './entries.ts';
import type { IssueFinder } from './issues.ts';
import type { Lead } from './rank.ts';
import { remediesFor } from './remedies.ts';
import type { Head } from './survey-head.ts';
import { ticketFor } from './ticket.ts';

export interface Prospect {
  project: Project;
  /** The manifest's text, as mining found it. */
  manifest: string;
  head: Head;
  build: Build;
  issues: IssueFinder;
  /** Keep likely features and compile-only REDs too. */
  keepsAll: boolean;
  /** The user named the commits, and wants a word on each. */
  isChosen: boolean;
}

/** A Rust file may hold tests, so a commit can turn out to have changed none. It was no lead then. */
export const NO_LEAD = 'no-lead';

/** `verdict` is "armed", a reason why it did not arm, or why it is set apart. */
export interface Trial {
  verdict: string;
  detail?: string;
  entry?: BugEntry;
  failToPass?: string[];
}

/** Arms a commit through the graph, so that the work is not done again when its bug is first run. */
export async function tryLead(prospect: Prospect, lead: Lead): Promise<Trial> {
  const proposal = await propose(prospect.project, lead, prospect.head);
  if (!proposal) return { verdict: prospect.isChosen ? 'no-tests' : NO_LEAD };
  if (!proposal.entry.runner && !prospect.project.settings.runner) return { verdict: 'no-runner' };

  const first = await armEntry(prospect, proposal.entry, `try-${lead.id.slice(0, 10)}`);
  if (first.state === 'armed') return appraise(prospect, lead, proposal.entry, first);
  const { reason, detail } = first;
  if (!reason) return { verdict: 'error', detail };

  const log = first.arming?.logs.fix ?? '';
  const remedies = await remediesFor({ ...proposal, project: prospect.project, lead, reason, log });
  const details = [detail];
  for (const [index, settings] of remedies.entries()) {
    const entry = { ...proposal.entry, ...settings };
    const view = await armEntry(prospect, entry, `${first.bug.id}-${index + 2}`);
    if (view.state === 'armed') return appraise(prospect, lead, entry, view);
    details.push(`Then, with ${JSON.stringify(settings)}:\n${view.detail}`);
  }
  return { verdict: reason, detail: details.join('\n\n') };
}

async function armEntry(
  { project, manifest, build }: Prospect,
  entry: BugEntry,
  id: string,
): Promise<BugView> {
  const spec = (
    await readManifest(withBugAdded(manifest, { id, ...entry }), 'manifest.yaml')
  ).bugs.at(-1);
  if (!spec) throw new Error(`${id} could not be added to the manifest.`);
  const bug = bugOf(project, spec);
  await build.resolve(arm(bug));
  return viewBug(bug, (task) => build.peek(task));
}

async function appraise(
  prospect: Prospect,
  lead: Lead,
  entry: BugEntry,
  { bug, arming }: BugView,
): Promise<Trial> {
  const facts = outputOf(prospect.build.peek(inspect(bug)));
  if (!facts?.found || !arming?.armed) return { verdict: 'error' };
  const answer = await answerOf(bug, facts, arming.proof);
  const needsNewNames = findInTicket(bug, { ...answer, messages: [] }).some(
    ({ name }) => name === 'unfair-oracle',
  );
  if (!prospect.keepsAll && arming.proof.red === 'compile') return { verdict: 'compile-only' };
  if (!prospect.keepsAll && needsNewNames && lead.kind !== 'fix')
    return { verdict: 'likely-feature' };
  const ticket = ticketFor(bug, lead.message, await prospect.issues.find(lead), answer);
  const { fix_sha, ...settings } = entry;
  return {
    verdict: 'armed',
    entry: { fix_sha, ...ticket, ...settings },
    failToPass: arming.proof.fail_to_pass,
  };
}
