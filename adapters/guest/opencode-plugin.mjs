// `opencode run` prints only its main conversation. This plugin adds its subagents' steps to that
// stream, in the same form, and a line for each request that it will make again.
const subagents = new Set();

function lineOfPart(part) {
  if (!subagents.has(part.sessionID)) return undefined;
  if (part.type === 'step-finish') return { type: 'step_finish', part };
  if (part.type === 'text' && part.time?.end) return { type: 'text', part };
  const hasEnded = part.type === 'tool' && ['completed', 'error'].includes(part.state.status);
  return hasEnded ? { type: 'tool_use', part } : undefined;
}

function lineOfStatus({ type, message, next }) {
  return type === 'retry' ? { type, cause: message, delayMs: next - Date.now() } : undefined;
}

function lineOf({ type, properties }) {
  if (type === 'session.status') return lineOfStatus(properties.status);
  if (type === 'session.created' && properties.info.parentID) subagents.add(properties.info.id);
  return type === 'message.part.updated' ? lineOfPart(properties.part) : undefined;
}

export async function report() {
  return {
    async event({ event }) {
      const line = lineOf(event);
      if (line) process.stdout.write(`${JSON.stringify(line)}\n`);
    },
  };
}
