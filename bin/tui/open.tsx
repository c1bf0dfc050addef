import { render } from 'ink';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { connect } from '../../workflows/remote/connect.ts';
import type { RunResult } from '../../workflows/run/execute.ts';
import type { CommandRequest } from '../flags.ts';
import { Interrupt } from '../interrupt.ts';
import { warn } from '../views/print.ts';
import { App } from './app.tsx';
import { Controller } from './controller.ts';
import { Session } from './session.ts';

const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h\x1b[H';
const RESTORE_SCREEN = '\x1b[?1049l\x1b[?25h';
const ERASE_SCROLLBACK = '\x1b[3J';

/** Shows the TUI until the operator leaves. However it ends, the terminal is put back. */
export async function openTui(matrix: Matrix, request: CommandRequest): Promise<RunResult> {
  const interrupt = new Interrupt();
  const { close, ...remote } = await connect(request.flags, (text) => session.notices.push(text));
  const session: Session = new Session(matrix, request, interrupt, remote);
  const stopListening = interrupt.listen(() => session.board.isDriving);
  const restore = (): void => void process.stdout.write(RESTORE_SCREEN);
  process.stdout.write(ENTER_ALTERNATE_SCREEN);
  process.once('exit', restore);
  const options = {
    stdout: keepingScrollback(process.stdout),
    exitOnCtrlC: false,
    patchConsole: false,
  };
  const screen = render(<App controller={new Controller(session)} />, options);
  // If drawing fails, nobody can see or stop the drives any more.
  screen.waitUntilExit().catch((error: Error) => {
    session.notices.push(`The screen failed: ${error.message}`);
    session.stop();
  });
  try {
    session.start();
    return await session.ended();
  } finally {
    screen.unmount();
    process.off('exit', restore);
    restore();
    stopListening();
    await close();
    for (const notice of session.notices) warn(`note: ${notice}`);
  }
}

/** When the window shrinks, Ink clears the screen, and would take the user's scrollback with it. */
function keepingScrollback(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  const write = (text: string, done?: () => void): boolean =>
    stream.write(text.replace(ERASE_SCROLLBACK, ''), done);
  return new Proxy(stream, {
    get: (target, name) => (name === 'write' ? write : Reflect.get(target, name)),
  });
}
