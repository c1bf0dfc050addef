import { isDeepStrictEqual } from 'node:util';

/** A statement of a script, last, after the heads of the blocks around it. */
type Statement = string[];

/** A comment, a string, a word, or any other character but a space. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\n|\S/g;

const ABOUT_TESTS =
  /(?<![a-z])test|Test|[jJ][uU]nit|\bsourceSets\b|^apply\b.*\bfrom\b|^(org \. gradle|systemProp) \./;

/**
 * A script is a program, so its test settings cannot be moved into another. The donor serves if
 * nothing else differs: that way the oracle gets a library that the real fix added for it.
 */
export async function withTestSettingsOf(text: string, donor: string): Promise<string | undefined> {
  const [own, wanted] = [readStatements(text), readStatements(donor)];
  const agreeOn = (isCompared: (statement: Statement) => boolean): boolean =>
    isDeepStrictEqual(own.filter(isCompared), wanted.filter(isCompared));
  if (agreeOn(isAboutTests)) return text;
  if (agreeOn((statement) => !isAboutTests(statement))) return donor;
  return agreeOn(isTestSetting) ? text : undefined;
}

function isAboutTests(statement: Statement): boolean {
  return statement.some((part) => ABOUT_TESTS.test(part));
}

function isTestSetting(statement: Statement): boolean {
  return isAboutTests(statement) && !statement.includes('dependencies');
}

/** For Groovy, Kotlin and properties alike. Comments and spacing are left out. */
function readStatements(script: string): Statement[] {
  const statements: Statement[] = [];
  const blocks: string[] = [];
  let tokens: string[] = [];
  for (const token of `${script}\n`.match(TOKEN) ?? []) {
    if (/^\/[/*]/.test(token) || (token === '\n' && isUnfinished(tokens))) continue;
    if (!/^[{};\n]$/.test(token)) {
      tokens.push(token);
      continue;
    }
    const text = tokens.join(' ');
    tokens = [];
    if (token === '{') blocks.push(text);
    else if (text) statements.push([...blocks, text]);
    if (token === '}') blocks.pop();
  }
  return tokens.length > 0 ? [...statements, [...blocks, tokens.join(' ')]] : statements;
}

/** Whether the statement goes on in the next line. */
function isUnfinished(tokens: string[]): boolean {
  return /^[,([.+]$/.test(tokens.at(-1) ?? '');
}
