import type { TranscriptEvent } from '../../../adapters/agents/agent.ts';
import { parseJsonLine } from '../../../adapters/text/lines.ts';

/** A tool call, with what it printed. */
export interface Step {
  tool: string;
  input: string;
  /** Set if the tool is a shell. Empty if the transcript does not tell what was run. */
  command?: string;
  output: string;
}

export interface Steps {
  steps: Step[];
  /** How often the model called tools. Null for an agent that tells only what it prints. */
  turns: number | null;
}

type Call = Extract<TranscriptEvent, { type: 'tool' }>;

/** The calls that a model makes at once, and their results. */
interface Turn {
  calls: Call[];
  results: string[];
}

const SHELL = /^(bash|shell|run_shell_command|execute)$/i;
/** These fetch the output of a command that was left running. */
const SHELL_OUTPUT = /^(BashOutput|read_bash)$/;
/** Codex tells of these once, and gives no result. */
const WITHOUT_RESULT = ['file_change', 'todo_list', 'web_search'];

export function stepsOf(events: TranscriptEvent[]): Steps {
  if (events.some(({ type }) => type === 'tool' || type === 'message')) {
    const turns = turnsOf(events);
    return { steps: turns.flatMap(pairUp), turns: turns.length };
  }
  const printed = events.flatMap((event) => (event.type === 'output' ? event.text : []));
  return { steps: [{ tool: '', input: '', command: '', output: printed.join('\n') }], turns: null };
}

/** What a CLI prints outside a turn is its own log, and says nothing of the workspace. */
function turnsOf(events: TranscriptEvent[]): Turn[] {
  const turns: Turn[] = [];
  let open: Turn | undefined;
  for (const event of events) {
    if (event.type === 'tool') {
      if (!open || open.results.length > 0) {
        open = { calls: [], results: [] };
        turns.push(open);
      }
      open.calls.push(event);
    } else if (event.type === 'message') {
      if (open?.results.length) open = undefined;
    } else if (open && isResult(event, open)) {
      open.results.push(event.text ?? '');
    }
  }
  return turns;
}

/** Some CLIs give a failed call's result as an error. Any other error is the provider's. */
function isResult(
  event: TranscriptEvent,
  { calls, results }: Turn,
): event is Extract<TranscriptEvent, { text: string }> {
  if (event.type !== 'error') return event.type === 'output';
  return results.length < calls.length && !event.text?.startsWith('Retrying after: ');
}

/**
 * Events have no ids, so results go to calls in order. If there are too few, the first calls are
 * still running, as a subagent's is. Any that are left over go to the last call.
 */
function pairUp({ calls, results }: Turn): Step[] {
  const steps = calls.map(stepOf);
  const answered = steps.filter(({ tool }) => !WITHOUT_RESULT.includes(tool));
  const first = Math.max(0, answered.length - results.length);
  for (const [index, result] of results.entries()) {
    const step = answered[first + index] ?? answered.at(-1);
    if (step) step.output += step.output ? `\n${result}` : result;
  }
  return steps;
}

function stepOf({ name: tool, text: input = '' }: Call): Step {
  const step = { tool, input, output: '' };
  if (SHELL_OUTPUT.test(tool)) return { ...step, command: '' };
  if (!SHELL.test(tool)) return step;
  const command = parseJsonLine<{ command?: unknown }>(input)?.command;
  return { ...step, command: typeof command === 'string' ? command : input };
}
