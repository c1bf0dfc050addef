import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { CellPlan } from '../../workflows/run/approval.ts';
import { offerLines, termLines } from '../views/plan.ts';
import type { Review } from './controller.ts';
import { canApprove, QUIET_MS } from './controller.ts';
import { Lines } from './line.tsx';
import { ReviewPane } from './review.tsx';
import type { KeyHandler } from './screen.tsx';
import { askOnScreen, useScreen } from './screen.tsx';

/** The review of a plan by itself, for paid work that has no grid. */
class Question implements KeyHandler {
  scroll: number | undefined;
  scrollLimit = 0;
  isQuiet = false;
  onChange = (): void => {};
  readonly answer: Promise<boolean>;
  private settle = (_: boolean): void => {};
  private readonly quietTimer = setTimeout(() => {
    this.isQuiet = true;
    this.onChange();
  }, QUIET_MS);

  constructor(readonly review: Review) {
    this.answer = new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  press(key: string, alone: boolean): void {
    if (!this.isQuiet) this.quietTimer.refresh();
    const step = { j: 1, down: 1, k: -1, up: -1 }[key];
    if (step) this.scroll = Math.max(0, Math.min(this.scrollLimit, (this.scroll ?? 0) + step));
    if (['n', 'q', 'escape', 'ctrl-c'].includes(key)) this.settle(false);
    if (key === 'y' && alone && canApprove(this.review)) this.settle(true);
    this.onChange();
  }
}

export function askApproval(plan: CellPlan, objection: string | undefined): Promise<boolean> {
  const question = new Question({
    plan,
    offers: offerLines(plan),
    terms: termLines(plan),
    objection,
    isShown: false,
  });
  return askOnScreen(<Approval question={question} />, question.answer);
}

function Approval({ question }: { question: Question }): ReactNode {
  const { width, height } = useScreen(question);
  const { review, isQuiet } = question;
  const hint = `${canApprove(review) ? 'y approve and spend · ' : ''}q quit`;
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Lines rows={[[{ text: 'bakeoff: an agent writes these tickets', bold: true }]]} />
      {isQuiet && (
        <ReviewPane controller={question} review={review} width={width} height={height - 2} />
      )}
      <Lines rows={[[{ text: hint, dimColor: true }]]} />
    </Box>
  );
}
