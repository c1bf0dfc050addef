const NEEDS_NO_QUOTES = /^[\w@%+=:,./-]+$/;

/** A word that `sh` reads as exactly this text. */
export function quote(text: string): string {
  return NEEDS_NO_QUOTES.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function shellWords(words: string[]): string {
  return words.map(quote).join(' ');
}

type Quoting = '' | "'" | '"';

/**
 * Replaces each {name} in a command so that its value arrives as text, whether the command's author
 * put the placeholder in double quotes, single quotes or none. A list becomes several words.
 */
export function fillCommand(command: string, values: Record<string, string[]>): string {
  let quoting: Quoting = '';
  const outer: Quoting[] = [];
  return command.replace(/\{(\w+)\}|\\["\\$`]|\\'|\$\(|[()'"]/g, (token: string, name?: string) => {
    const words = name === undefined ? undefined : values[name];
    if (words) return `${quoting}${shellWords(words)}${quoting}`;
    if (quoting === "'") {
      if (token.endsWith("'")) quoting = '';
    } else if (token === '$(' || (token === '(' && quoting === '')) {
      outer.push(quoting);
      quoting = '';
    } else if (token === ')' && quoting === '') {
      quoting = outer.pop() ?? '';
    } else if (token === '"' || (token === "'" && quoting === '')) {
      quoting = quoting === token ? '' : token;
    }
    return token;
  });
}
