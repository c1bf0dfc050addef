import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import { type Table, tableOf } from '../text/values.ts';

const EXPRESSION = /\$\{\{(.*?)\}\}/gs;

/** Stands for every secret. The tests may need some value, and the same one as their database. */
const SECRET = "'not-a-secret'";

/** A push that nothing has gone wrong in. */
const USUAL_CONTEXT: Table = {
  github: { event_name: 'push', workspace: '.', event: {} },
  runner: { os: 'Linux', arch: 'X64', temp: '/tmp' },
  ...Object.fromEntries(
    ['env', 'inputs', 'job', 'matrix', 'needs', 'steps', 'strategy', 'vars'].map((name) => [
      name,
      {},
    ]),
  ),
};

const FUNCTIONS = new Map(
  Object.entries({
    success: true,
    always: true,
    failure: false,
    cancelled: false,
    hashfiles: true,
  }).map(([name, value]) => [
    name,
    { name, minArgs: 0, maxArgs: 99, call: () => new data.BooleanData(value) },
  ]),
);

/** The same value, with every ${{ }} in its texts replaced. */
export function fillExpressions<Value>(value: Value, context: Table): Value {
  const fill = (_: string, one: unknown): unknown =>
    typeof one === 'string'
      ? one.replace(EXPRESSION, (_all, code) => evaluate(code, context))
      : one;
  return value === undefined ? value : JSON.parse(JSON.stringify(value), fill);
}

/** Whether a step or a job with this `if` runs. */
export function isMet(condition: unknown, context: Table): boolean {
  if (typeof condition !== 'string') return true;
  return evaluate(`!(${condition.replace(EXPRESSION, '$1')})`, context) !== 'true';
}

/** Empty for one that GitHub would refuse. */
function evaluate(code: string, context: Table): string {
  const whole = { ...USUAL_CONTEXT, ...context, matrix: withBooleans(context.matrix) };
  try {
    const { tokens } = new Lexer(code.replace(/\bsecrets\.[\w-]+/g, SECRET)).lex();
    const parsed = new Parser(tokens, Object.keys(whole), [...FUNCTIONS.values()]).parse();
    const values = JSON.parse(JSON.stringify(whole), data.reviver);
    return new Evaluator(parsed, values, FUNCTIONS).evaluate().coerceString();
  } catch {
    return '';
  }
}

/** The YAML was read as text, and the text "false" would count as true. */
function withBooleans(matrix: unknown): Table {
  const entries = Object.entries(tableOf(matrix));
  return Object.fromEntries(
    entries.map(([key, value]) => [
      key,
      value === 'true' || value === 'false' ? value === 'true' : value,
    ]),
  );
}
