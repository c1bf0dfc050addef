import type { Matrix } from '../../domain/bench/matrix.ts';
import { connect } from '../../workflows/remote/connect.ts';
import type { RunResult } from '../../workflows/run/execute.ts';
import type { CommandRequest } from '../flags.ts';
import { Interrupt } from '../interrupt.ts';
import { warn } from '../views/print.ts';
import { App } from './app.tsx';
import { Controller } from './controller.ts';
import { withScreen } from './screen.tsx';
import { Session } from './session.ts';

/** Shows the TUI until the operator leaves. */
export async function openTui(matrix: Matrix, request: CommandRequest): Promise<RunResult> {
  const interrupt = new Interrupt();
  const { close, ...remote } = await connect(request.flags, (text) => session.notices.push(text));
  const session: Session = new Session(matrix, request, interrupt, remote);
  const stopListening = interrupt.listen(() => session.board.isDriving);
  try {
    return await withScreen(<App controller={new Controller(session)} />, (drawing) => {
      // If drawing fails, nobody can see or stop the drives any more.
      drawing.catch((error: Error) => {
        session.notices.push(`The screen failed: ${error.message}`);
        session.stop();
      });
      session.start();
      return session.ended();
    });
  } finally {
    stopListening();
    await close();
    for (const notice of session.notices) warn(`note: ${notice}`);
  }
}
