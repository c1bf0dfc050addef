export function table(rows: string[][], margin = ''): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, text] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, text.length);
  }
  const line = (row: string[]): string =>
    row.map((text, column) => text.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => (margin + line(row)).trimEnd()).join('\n');
}

export function indent(text: string, margin = '    '): string {
  return text.replace(/^(?=.)/gm, margin);
}

export function paragraphs(blocks: (string | false | undefined)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function duration(seconds: number): string {
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))}s`;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  const rest = whole % 60;
  return rest > 0 ? `${minutes}m ${rest}s` : `${minutes}m`;
}

/** The first few lines, and a count of the rest. */
export function atMost(limit: number, lines: string[]): string[] {
  return lines.length <= limit
    ? lines
    : [...lines.slice(0, limit), `… and ${lines.length - limit} more (--json has all)`];
}
