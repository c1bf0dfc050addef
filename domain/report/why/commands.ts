// What a shell command is for. It is split roughly: only its programs and their words matter here.

import { posix } from 'node:path';

/** One program of a command line. */
export interface Invocation {
  program: string;
  words: string[];
}

const SHELL_WRAPPER = /^\S*\b(?:ba|z)?sh -l?c (['"]?)(.*)\1$/s;
const HERE_DOCUMENT = /<<-?\s*\W{0,3}(\w+)\W{0,3}?[^\n]*\n.*?\n\1\b/gs;
const TOKEN = /\d?>&\d|[;|&\n()]+|(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;|&()])+/gs;
const SEPARATOR = /^[;|&\n()]+$/;
/** Words that come before the program. */
const PREFIX = /^(\w+=.*|env|time|timeout|sudo|exec|xargs|if|then|else|do|!|\{|\d+[sm]?|-.*)$/s;

const SHOWS_CONTENT = /^(cat|bat|sed|awk|head|tail|less|more|nl|[ef]?grep|rg|ag|diff|jq)$/;
const LOOKS_AROUND =
  /^(cd|pwd|ls|find|fd|tree|wc|stat|file|git|echo|printf|sort|uniq|cut|tr|tee|which|type|command|export|true|for|done|fi|\})$/;
const LINTER = /^(ruff|black|flake8|isort|mypy|pylint|eslint|prettier|biome|golangci-lint)$/;
const TEST_RUNNER = /^(pytest|py\.test|tox|nox|jest|vitest|mocha|ava|tape|rspec|phpunit|ctest)$/;
const TEST_WORD = /^(--test|test|test:\S+|unittest|nextest|verify)$/;
const TEST_SCRIPT = /^(run[-_]?)?tests?\.\w+$/;
const RUNS_NO_TEST = /^(install|add|show|list|--version|--help|--collect-only|--co|--no-run)$/;

export function invocationsOf(command: string): Invocation[] {
  const script = (command.match(SHELL_WRAPPER)?.[2] ?? command).replace(HERE_DOCUMENT, '');
  const groups: string[][] = [[]];
  for (const token of script.match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) groups.push([]);
    else groups.at(-1)?.push(token.replace(/['"]/g, ''));
  }
  return groups.flatMap((group) => {
    const start = group.findIndex((word) => !PREFIX.test(word));
    const [program, ...words] = start < 0 ? [] : group.slice(start);
    return program ? [{ program: posix.basename(program), words }] : [];
  });
}

/** Whatever such a program prints is the content or the name of a file. */
export function onlyReads({ program }: Invocation): boolean {
  return SHOWS_CONTENT.test(program) || LOOKS_AROUND.test(program);
}

export function showsContent({ program, words }: Invocation): boolean {
  if (program === 'git') return words.some((word) => /^(show|diff|blame)$/.test(word));
  const listsNames = words.some((word) => /^(-[a-z]*l[a-z]*|--files\S*)$/.test(word));
  return SHOWS_CONTENT.test(program) && !listsNames;
}

/** Unlike the `tail` at the end of a pipe, or a `cat` that writes. */
export function printsFile(invocation: Invocation): boolean {
  const { words } = invocation;
  if (!showsContent(invocation) || words.some((word) => word.startsWith('>'))) return false;
  return words.some((word) => /^[\w.][\w./-]*(\.\w+|\/[\w-]*)$/.test(word));
}

/** An agent can run the tests without it. */
export function isConvenience(program: string): boolean {
  return onlyReads({ program, words: [] }) || LINTER.test(program);
}

export function runsTests(invocation: Invocation): boolean {
  const { program, words } = invocation;
  if (onlyReads(invocation) || isConvenience(program)) return false;
  if (/^(mkdir|rm|cp|mv|touch|chmod|test)$/.test(program)) return false;
  if (words.some((word) => RUNS_NO_TEST.test(word))) return false;
  const names = [program, ...words.map((word) => posix.basename(word))];
  return (
    names.some((name) => TEST_RUNNER.test(name) || TEST_SCRIPT.test(name)) ||
    words.some((word) => TEST_WORD.test(word))
  );
}
