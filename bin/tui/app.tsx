import { Box } from 'ink';
import { type ReactNode, useEffect } from 'react';
import { titleOf } from '../../domain/bench/projects.ts';
import { formatUsd } from '../../domain/evidence/cost.ts';
import { duration } from '../views/text.ts';
import { type Controller, canApprove } from './controller.ts';
import { Detail } from './detail.tsx';
import { Grid, legendRows } from './grid.tsx';
import { Help } from './help.tsx';
import { Lines, type Row, wrapped } from './line.tsx';
import { ReviewPane } from './review.tsx';
import type { ScreenSize } from './screen.tsx';
import { useScreen } from './screen.tsx';

const REDRAW_MS = 200;
const WATCH_MS = 1000;

const EARLY_HINT = 'You need not wait: select with Space or a, then press Enter.';

/** The whole screen: a function of the controller's state and the terminal's size. */
export function App({ controller }: { controller: Controller }): ReactNode {
  const { width, height } = useLiveScreen(controller);
  const { grid, mode, review, session } = controller;
  grid.show(session.board);

  const { odds } = session.board;
  const footer = [
    ...(odds ? [[{ text: odds, bold: true }]] : []),
    ...statusRows(controller, width),
    [{ text: keysHint(controller), dimColor: true }],
  ];
  const body = Math.max(4, height - 1 - footer.length);
  const legend = legendRows(width);
  const gridHeight = Math.max(
    2,
    Math.min(grid.bugs.length + 1, Math.floor((body - legend.length) * 0.55)),
  );
  const main = (
    <>
      <Grid grid={grid} width={width} height={gridHeight} />
      <Lines rows={[[], ...legend]} />
      <Detail
        controller={controller}
        width={width}
        height={Math.max(1, body - gridHeight - legend.length - 1)}
      />
    </>
  );
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Lines rows={[headerRow(controller)]} />
      {mode === 'help' && <Help height={body} />}
      {review && <ReviewPane controller={controller} review={review} width={width} height={body} />}
      {mode !== 'help' && !review && main}
      <Lines rows={footer} />
    </Box>
  );
}

/** Draws again on each tick too, and looks for edited files. */
function useLiveScreen(controller: Controller): ScreenSize {
  useEffect(() => {
    const timers = [
      setInterval(() => controller.onChange(), REDRAW_MS),
      setInterval(() => controller.watch(), WATCH_MS),
    ];
    return () => {
      for (const timer of timers) clearInterval(timer);
    };
  }, [controller]);
  return useScreen(controller);
}

function headerRow({ session, grid }: Controller): Row {
  const { board } = session;
  const { spent } = session.limits.budget;
  const unknown = spent.unknown > 0 ? ` + ${spent.unknown} unknown` : '';
  const figures = [
    `${board.scored.size}/${board.matrix.cells.length} scored`,
    duration(Math.floor((Date.now() - session.began) / 1000)),
    `spent ${formatUsd(spent.usd)}${unknown}`,
  ];
  const { projects, choice } = board.matrix;
  const round = choice.round ? `, round ${choice.round}` : '';
  return [
    { text: `bakeoff ${titleOf(projects)}${round}`, bold: true },
    { text: `  ${figures.join(' · ')}` },
    {
      text: grid.selected.size > 0 ? `  ${grid.selected.size} selected` : '',
      color: 'cyanBright',
      bold: true,
    },
  ];
}

function statusRows({ session, grid, mode }: Controller, width: number): Row[] {
  if (mode === 'filter') return [[{ text: `/${grid.filter}▏` }]];
  if (mode === 'opening') return [[{ text: 'One moment…' }]];
  if (session.message) return wrapped(session.message, width, { color: 'yellow' }).slice(0, 4);
  const doing = [...session.board.activities.values()].join(', ');
  const activity = [{ text: `▸ ${doing || 'checking what changed'}`, color: 'blueBright' }];
  if (session.phase === 'arming' && session.offered > 0 && mode !== 'review')
    return [activity, ...wrapped(EARLY_HINT, width, { color: 'cyan' })];
  if (session.phase !== 'idle') return [activity];
  if (grid.filter) return [[{ text: `/${grid.filter}  (Esc clears)`, dimColor: true }]];
  const notice = [{ text: session.notices.at(-1) ?? '', dimColor: true }];
  if (mode === 'review') return [notice];
  const hint = wrapped(idleHint(session.offered), width, { color: 'cyan' });
  return session.notices.length > 0 ? [notice, ...hint] : hint;
}

function idleHint(drives: number): string {
  if (drives === 0) return 'Nothing is left to run. q quits, and prints the results.';
  const waiting = drives === 1 ? '1 drive waits' : `${drives} drives wait`;
  return `${waiting} for your approval. Select with Space or a, then press Enter.`;
}

function keysHint({ mode, review }: Controller): string {
  if (review) return `${canApprove(review) ? 'y approve and spend · ' : ''}Esc back · q quit`;
  if (mode === 'filter') return 'Enter keep · Esc clear';
  if (mode === 'help') return 'Esc back';
  return 'Space select · a all · Enter review · Tab details · / filter · ? help · q quit';
}
