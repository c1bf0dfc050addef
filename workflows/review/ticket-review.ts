import type { Finding } from '../../domain/audit/finding.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { countAttemptedCells } from '../../domain/evidence/attempts.ts';
import { editManifest } from '../../domain/mining/manifest-file.ts';
import type { Ticket } from '../../domain/mining/ticket/marks.ts';
import { auditTicket, entryOf, splitTicket } from '../../domain/mining/ticket/marks.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import { withBugChanged, withBugRemoved } from '../../manifest/edit.ts';
import type { RunOptions } from '../run/run.ts';
import type { ArmedBug } from './armed-bugs.ts';
import { armBugs } from './armed-bugs.ts';
import { codeFirst } from './code-first.ts';

/** One bug's ticket as a reviewer sees it. Each decision goes to the manifest at once. */
export class TicketReview {
  ticket: Ticket;
  state: 'marked' | 'unread' | 'accepted' | 'dropped';
  findings: Finding[];
  /** The cells whose attempts an edit would make stale. */
  readonly attempts: number;
  readonly bug: Bug;
  readonly failingTests: string[];

  private constructor(
    private readonly armed: ArmedBug,
    readonly realFix: string,
  ) {
    const { bug, arming } = armed;
    const { title, ticket, ticketSource, exampleFrom, exampleIsAll } = bug;
    this.bug = bug;
    this.ticket = { title, ticket, ticketSource, exampleFrom, exampleIsAll };
    this.failingTests = arming.proof.fail_to_pass;
    this.attempts = countAttemptedCells(bug);
    this.findings = auditTicket(bug, this.ticket, armed.solution);
    if (bug.needsReview || this.blockingFinding) this.state = 'marked';
    else this.state = bug.reviewed ? 'accepted' : 'unread';
  }

  /** The marked ones first, then those that the audit warns of, and those that were accepted last. */
  static async loadAll(matrix: Matrix, options: RunOptions): Promise<TicketReview[]> {
    const reviews: TicketReview[] = [];
    for (const armed of await armBugs(matrix, matrix.bugs, options)) {
      const { baseline, reference } = armed.resolved;
      reviews.push(
        new TicketReview(
          armed,
          codeFirst(String(await armed.bug.mirror.diff(baseline, reference))),
        ),
      );
    }
    const rank = ({ state }: TicketReview): number =>
      ['marked', 'unread', 'accepted'].indexOf(state);
    const isInDoubt = ({ findings }: TicketReview): number => Number(findings.length > 0);
    return reviews.sort(
      (left, right) => rank(left) - rank(right) || isInDoubt(right) - isInDoubt(left),
    );
  }

  get blockingFinding(): Finding | undefined {
    return this.findings.find(({ severity }) => severity === 'blocks');
  }

  /** Why it is marked, and what the audit finds. */
  get remarks(): string[] {
    const { bug, state, findings, ticket } = this;
    if (state === 'dropped') return [];
    const shown = findings.filter(({ name }) => state !== 'accepted' || name === 'unfair-oracle');
    const messages = shown.map(({ message }) => message);
    const isUnedited = ticket.ticket === bug.ticket && ticket.title === bug.title;
    const reason = state === 'marked' && isUnedited ? bug.reviewReason : undefined;
    return [...new Set([reason ?? [], messages].flat())];
  }

  /** As an editor gets it. */
  get text(): string {
    return `# ${this.ticket.title}\n\n${this.ticket.ticket}\n`;
  }

  /** Leaves the ticket's text alone, so no attempt goes stale. */
  accept(): void {
    this.save({ reviewed: 'true', needs_review: undefined, review_reason: undefined });
    this.state = 'accepted';
  }

  /** An edit that the audit blocks is kept too, and marked. False if nothing changed. */
  edit(text: string): boolean {
    const { title, ticket } = splitTicket(text);
    const isSame = title === this.ticket.title && ticket === this.ticket.ticket;
    if (isSame || title + ticket === '') return false;
    this.ticket = { ...this.ticket, title, ticket, ticketSource: 'manual' };
    this.findings = auditTicket(this.bug, this.ticket, this.armed.solution);
    const reason = this.blockingFinding?.message;
    this.save({
      ...entryOf(this.ticket),
      reviewed: undefined,
      needs_review: reason && 'true',
      review_reason: reason,
    });
    this.state = reason ? 'marked' : 'unread';
    return true;
  }

  /** Its attempts stay in the ledger, and mining does not bring it back unasked. */
  drop(): void {
    editManifest(this.bug.project, (text) => withBugRemoved(text, this.bug.id));
    this.state = 'dropped';
  }

  private save(changes: BugEntry): void {
    editManifest(this.bug.project, (text) => withBugChanged(text, this.bug.id, changes));
  }
}
