import { Box, Text, type TextProps } from 'ink';
import type { ReactNode } from 'react';
import wrapAnsi from 'wrap-ansi';
import { escapeControls } from '../views/print.ts';
import type { Look } from '../views/states.ts';

export type Style = Pick<TextProps, 'color' | 'bold' | 'dimColor' | 'inverse'>;

export interface StyledText extends Style {
  text: string;
}

export const COLOURS: Record<Look, Style> = {
  solved: { color: 'green' },
  partial: { color: 'yellow' },
  failed: { color: 'red' },
  pending: { color: 'magenta' },
  ready: { color: 'cyan' },
  running: { color: 'blueBright' },
  scoring: { color: 'blueBright' },
  stale: { color: 'yellow' },
  interrupted: { color: 'magenta' },
  blocked: { color: 'red' },
  error: { color: 'redBright' },
  unprepared: { dimColor: true },
};

export type Row = StyledText[];

/**
 * Exactly `height` lines. All text reaches the screen through here, so none of it can be an escape
 * sequence.
 */
export function Lines({ rows, height = rows.length }: { rows: Row[]; height?: number }): ReactNode {
  const lines = rows.slice(0, height).map((spans, row) => (
    <Text key={row} wrap="truncate">
      {spans.length > 0 ? spans.map(spanOf) : ' '}
    </Text>
  ));
  return (
    <Box flexDirection="column" flexShrink={0} height={height}>
      {lines}
    </Box>
  );
}

function spanOf({ text, ...style }: StyledText, column: number): ReactNode {
  return (
    <Text key={column} {...(process.env.NO_COLOR ? {} : style)}>
      {printable(text).replaceAll('\n', ' ')}
    </Text>
  );
}

function printable(text: string): string {
  return escapeControls(text).replaceAll('\t', '  ');
}

export function wrapped(text: string, width: number, style: Style = {}): Row[] {
  const lines = wrapAnsi(printable(text), width, { hard: true, trim: false }).split('\n');
  return lines.map((line) => (line ? [{ text: line, ...style }] : []));
}

export function fit(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1)}…` : text.padEnd(width);
}
