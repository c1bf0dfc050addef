#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError } from '../manifest/input-error.ts';
import { EXIT } from '../workflows/run/exit-codes.ts';
import { program } from './program.ts';
import { printJson, warn } from './views/print.ts';

// A reader that has seen enough, such as `head`, must not end a drive.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  const root = await program(process.argv.slice(2));
  await root.parseAsync();
} catch (error) {
  if (process.exitCode !== EXIT.interrupted) process.exitCode = report(error);
}

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  const message = error instanceof Error ? error.message : String(error);
  if (process.argv.includes('--json')) printJson({ ok: false, error: message });
  if (error instanceof CommanderError) return EXIT.usage;
  warn(
    process.env.BAKEOFF_DEBUG && error instanceof Error
      ? (error.stack ?? message)
      : `error: ${message}`,
  );
  return error instanceof InputError ? EXIT.usage : EXIT.failed;
}
