import { groupBy } from '../../domain/bench/maps.ts';
import { counted } from '../../domain/bench/words.ts';
import { flagText } from '../../domain/report/patch-text.ts';
import { InputError } from '../../manifest/input-error.ts';
import { loadPatches, type PatchToReview } from '../../workflows/review/patch-review.ts';
import { matrixFrom, type SharedFlags } from '../flags.ts';
import { isAtTerminal, loadScreen } from '../tui/index.ts';
import { print, printJson } from '../views/print.ts';
import { indent } from '../views/text.ts';
import { withLog } from '../with-log.ts';

export interface PatchFlags extends SharedFlags {
  plain?: boolean;
  accept?: string;
  reject?: string;
  reason?: string;
}

export async function reviewPatches(flags: PatchFlags): Promise<void> {
  if (flags.reject && !flags.reason?.trim()) throw new InputError('--reject needs a --reason.');
  const matrix = await matrixFrom(flags);
  const patches = await withLog(flags, (options) => loadPatches(matrix, options));
  const id = flags.accept ?? flags.reject;
  if (id) findPatch(patches, id).decide(flags.accept ? 'accepted' : 'rejected', flags.reason ?? '');
  if (flags.json) {
    printJson({ ok: true, patches: patches.map((patch) => patchJson(patch, isOver(patches))) });
    return;
  }
  if (!id && patches.length > 0) await show(patches, flags);
  print(closingLines(patches).join('\n'));
}

async function show(patches: PatchToReview[], { plain }: PatchFlags): Promise<void> {
  if (isAtTerminal() && !plain) {
    const screen = await loadScreen(() => import('./patches-screen.tsx'));
    await screen.showPatches(patches);
  } else {
    print(`${patches.map(patchText).join('\n')}\n`);
  }
}

function findPatch(patches: PatchToReview[], id: string): PatchToReview {
  const found = patches.find((patch) => patch.id === id);
  if (found) return found;
  throw new InputError(
    `No solved patch has the id "${id}". "bakeoff review --patches --plain" lists them.`,
  );
}

/** Until then, knowing who made some patches would tell who made the others. */
function isOver(patches: PatchToReview[]): boolean {
  return patches.every(({ review }) => review);
}

function patchJson(patch: PatchToReview, namesCandidates: boolean): object {
  const { id, bug, state, review, flags, attempts } = patch;
  return {
    id,
    project: bug.project.id,
    bug: bug.id,
    state,
    reason: review?.reason ?? null,
    flags,
    patch: patch.patch,
    candidates: namesCandidates
      ? [...new Set(attempts.map(({ cell }) => cell.candidate.key))]
      : null,
  };
}

function patchText({ id, bug, state, review, flags }: PatchToReview): string {
  const heading = [id, bug.label.padEnd(12), state.padEnd(8), review?.reason || bug.title];
  return [heading.join('  '), ...flags.map((flag) => indent(flagText(flag)))].join('\n');
}

function closingLines(patches: PatchToReview[]): string[] {
  if (patches.length === 0)
    return ['No agent has solved a bug yet, so there is no patch to review.'];
  const counts = [...groupBy(patches, ({ state }) => state)].map(
    ([state, own]) => `${own.length} ${state}`,
  );
  const tally = `${counted(patches.length, 'patch', 'patches')}: ${counts.join(', ')}.`;
  if (!isOver(patches)) return [`${tally} Whose they are is shown once all are reviewed.`];
  return [tally, ...candidateLines(patches), '"bakeoff summarize" puts this in the reports.'];
}

function candidateLines(patches: PatchToReview[]): string[] {
  const decisions = patches.flatMap(({ attempts, state }) =>
    attempts.map(({ cell }) => ({ key: cell.candidate.key, state })),
  );
  const lines = [...groupBy(decisions, ({ key }) => key)].map(([key, own]) => {
    const accepted = own.filter(({ state }) => state === 'accepted').length;
    return indent(`${key}: ${accepted} of ${own.length} accepted`);
  });
  return lines.sort();
}
