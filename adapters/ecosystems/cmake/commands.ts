// Reads CMake's language, as far as is needed to tell its commands apart.

/** A command, or a block such as `if` with all that it holds. */
export interface Command {
  /** In lower case. */
  name: string;
  words: string[];
  /** As written, from the end of the command before it. Of a block, only the first command. */
  text: string;
  /** A block's commands, with the one that ends it. */
  body: Command[];
}

/** A comment, a bracket argument, a parenthesis, or a word, parts of which may be in quotes. */
const TOKEN =
  /#\[(=*)\[[\s\S]*?\]\1\]|#.*|\[(=*)\[[\s\S]*?\]\2\]|[()]|(?:"(?:\\[\s\S]|[^"\\])*"|\\.|[^\s()#"\\])+/g;

const BLOCKS = ['if', 'foreach', 'while', 'function', 'macro', 'block'];

export const CMAKE_FILE = /(^|\/)CMakeLists\.txt$|\.cmake$/;

export function readCommands(script: string): Command[] {
  const top: Command[] = [];
  const open: Command[] = [];
  for (const command of readFlat(script)) {
    (open.at(-1)?.body ?? top).push(command);
    if (BLOCKS.includes(command.name)) open.push(command);
    else if (command.name === `end${open.at(-1)?.name}`) open.pop();
  }
  return top;
}

/** Every command in order, with no block holding any. */
export function readFlat(script: string): Command[] {
  const commands: Command[] = [];
  let words: string[] = [];
  let [start, depth, name] = [0, 0, ''];
  for (const { 0: token, index } of script.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (token === ')') depth -= 1;
    if (depth > 0) words.push(token);
    else if (token === ')') {
      commands.push({ name, words, text: script.slice(start, index + 1), body: [] });
      [start, depth, words] = [index + 1, 0, []];
    } else if (token !== '(') name = token.trim().toLowerCase();
    if (token === '(') depth += 1;
  }
  return commands;
}

export function flatten(commands: Command[]): Command[] {
  return commands.flatMap((command) => [command, ...flatten(command.body)]);
}

/** Without comments and spacing. */
export function plainText({ name, words }: Command): string {
  return `${name}(${words.join(' ')})`;
}
