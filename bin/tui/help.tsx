import type { ReactNode } from 'react';
import { Lines } from './line.tsx';

const KEYS = {
  'arrows, h j k l': 'move; PgUp, PgDn, g and G go further',
  Space: 'select or deselect the cell',
  'r, c, a': 'select the row, the column, or all that the filter shows',
  Enter: 'review what is selected. It never spends',
  y: 'approve, in the review',
  'Tab, J K, t': 'detail pane: next section, scroll, next trial',
  '/': 'filter the bugs or candidates',
  Esc: 'go back, or clear the filter',
  'q, Ctrl-C': 'quit. Running drives finish first',
  'Ctrl-C again': 'end the running drives, and keep their work',
};

export function Help({ height }: { height: number }): ReactNode {
  const rows = Object.entries(KEYS).map(([keys, text]) => [
    { text: `  ${keys.padEnd(18)}`, bold: true },
    { text },
  ]);
  return <Lines rows={[[], [{ text: 'Help', bold: true }], [], ...rows]} height={height} />;
}
