import { render, useInput, useStdout } from 'ink';
import { type ReactNode, useEffect, useReducer } from 'react';
import { keysOf } from './keys.ts';

const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h\x1b[H';
const RESTORE_SCREEN = '\x1b[?1049l\x1b[?25h';
const ERASE_SCROLLBACK = '\x1b[3J';

/** The state behind a screen. `alone` is false for a key that is part of a burst, as a paste is. */
export interface KeyHandler {
  press(key: string, alone: boolean): void;
  onChange(): void;
}

export interface ScreenSize {
  width: number;
  height: number;
}

/** Shows a screen while `work` lasts. However that ends, the terminal is put back. */
export async function withScreen<Value>(
  content: ReactNode,
  work: (drawing: Promise<unknown>) => Promise<Value>,
): Promise<Value> {
  const restore = (): void => void process.stdout.write(RESTORE_SCREEN);
  process.stdout.write(ENTER_ALTERNATE_SCREEN);
  process.once('exit', restore);
  const stdout = keepingScrollback(process.stdout);
  const screen = render(content, { stdout, exitOnCtrlC: false, patchConsole: false });
  try {
    return await work(screen.waitUntilExit());
  } finally {
    screen.unmount();
    process.off('exit', restore);
    restore();
  }
}

/** For a screen that lasts until the operator has answered. It throws if drawing fails. */
export function askOnScreen<Value>(content: ReactNode, answer: Promise<Value>): Promise<Value> {
  return withScreen(content, (drawing) => Promise.race([answer, drawing.then(() => answer)]));
}

/**
 * Passes on keys, and draws again on each change and resize. One row stays free: Ink clears the
 * terminal if it fills them all.
 */
export function useScreen(handler: KeyHandler): ScreenSize {
  const { stdout } = useStdout();
  const [, redraw] = useReducer((frame: number) => frame + 1, 0);
  useInput((input, key) => {
    const keys = keysOf(input, key);
    for (const name of keys) handler.press(name, keys.length === 1);
  });
  useEffect(() => {
    handler.onChange = redraw;
    stdout.on('resize', redraw);
    return () => void stdout.off('resize', redraw);
  }, [handler, stdout]);
  return { width: stdout.columns || 80, height: (stdout.rows || 24) - 1 };
}

/** When the window shrinks, Ink clears the screen, and would take the user's scrollback with it. */
function keepingScrollback(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  const write = (text: string, done?: () => void): boolean =>
    stream.write(text.replace(ERASE_SCROLLBACK, ''), done);
  return new Proxy(stream, {
    get: (target, name) => (name === 'write' ? write : Reflect.get(target, name)),
  });
}
