import type { Matrix } from '../../domain/bench/matrix.ts';
import type { RunResult } from '../../workflows/run/execute.ts';
import type { CommandRequest } from '../flags.ts';

/** The TUI is for a person at a terminal who has not approved anything by flag. */
export function wantsTui({ flags, spending }: Pick<CommandRequest, 'flags' | 'spending'>): boolean {
  if (!spending || flags.json || spending.plain || spending.yes || spending.approve !== undefined)
    return false;
  return isAtTerminal();
}

export function isAtTerminal(): boolean {
  return (
    process.stdin.isTTY === true && process.stdout.isTTY === true && process.env.TERM !== 'dumb'
  );
}

export async function executeInTui(matrix: Matrix, request: CommandRequest): Promise<RunResult> {
  const { openTui } = await loadScreen(() => import('./open.tsx'));
  return openTui(matrix, request);
}

/** Screens are loaded only when they are shown: Ink takes longer than a whole unchanged run. */
export async function loadScreen<Module>(load: () => Promise<Module>): Promise<Module> {
  // Ink decides as it loads that, with these set, nobody is watching. We know that there is a
  // terminal.
  const saved = Object.entries(process.env).filter(([name]) =>
    ['CI', 'CONTINUOUS_INTEGRATION'].includes(name),
  );
  for (const [name] of saved) delete process.env[name];
  const loaded = await load();
  Object.assign(process.env, Object.fromEntries(saved));
  return loaded;
}
