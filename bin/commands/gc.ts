import { Command } from 'commander';
import { openBench, shownPath } from '../../domain/bench/bench.ts';
import { collectGarbage } from '../../workflows/gc.ts';
import { print, printJson } from '../views/print.ts';
import { atMost, table } from '../views/text.ts';

export function gcCommand(): Command {
  return new Command('gc')
    .description('free the cache of what no bug uses; never touches an attempt')
    .option('--all', 'empty the cache')
    .option('--dry-run', 'only say what would go')
    .option('--json', 'print one JSON object')
    .action(async (flags: { all?: boolean; dryRun?: boolean; json?: boolean }) => {
      const bench = openBench('.', { readOnly: true });
      const garbage = await collectGarbage(bench, flags);
      const removed = garbage.map(({ path, bytes }) => ({ path: shownPath(bench, path), bytes }));
      const total = garbage.reduce((sum, { bytes }) => sum + bytes, 0);
      if (flags.json)
        return printJson({ ok: true, dry_run: flags.dryRun ?? false, freed_bytes: total, removed });
      const rows = table(removed.map(({ path, bytes }) => [size(bytes), path])).split('\n');
      print(
        [...atMost(30, rows), `${flags.dryRun ? 'Would free' : 'Freed'} ${size(total)}.`]
          .join('\n')
          .trim(),
      );
    });
}

function size(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
