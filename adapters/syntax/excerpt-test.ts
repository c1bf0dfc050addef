import type { Node } from '@vscode/tree-sitter-wasm';
import { holdsLine } from './checks.ts';
import { type Edit, printCode, printedLines } from './print-code.ts';
import { ancestorsOf, holds, inFileOrder, type TestFile } from './test-file.ts';
import { findFrame, findSetUp } from './test-set-up.ts';
import { TestSteps } from './test-steps.ts';
import { chooseRows, findNamedRow, findRows } from './test-tables.ts';

/** A part of a test that can be read by itself. */
export interface TestExcerpt {
  /** The statements outside the test that `code` rests on. */
  setUp: string[];
  code: string;
  /** Whether `code` has nothing but checks, so that it can stand beside another test's. */
  isOnlyChecks: boolean;
  /** If this is set, `code` ends with the subject of a check in place of the check. */
  expected?: string;
  /** The lines of the file that it was made from. */
  lines: number[];
  /** Whether the test has checks or rows that an attempt may fail, and that are not shown. */
  leavesChecks: boolean;
}

export interface FailurePlace {
  /** The lines of this file that the failure's trace names, the innermost first. */
  lines: number[];
  /** The test's id and the failure's message, by which a test or a row of a table is recognised. */
  id: string;
  message: string;
  /** The values that the runner gave the test, as statements. */
  parameters?: string[];
}

/** What to show of a test. */
interface Selection {
  targets: Node[];
  /** The checks that stay, and the change to one of them. */
  kept: Node[];
  edits?: Edit[];
  /** Undefined if the rows that matter are not known. */
  pickRows(rows: Node[]): Node[] | undefined;
  parameters?: string[];
}

const MOST_CODE = 2000;
const MOST_SET_UP = 2000;
const MOST_CHECKS = 8;
const CALLS_OWN_HELPER = /\bself\.(?!assert[A-Z])\w+\(/;
const ENDS_TEST = /^\w+\.(end|pass|plan)\(/;

/** The steps up to one failure. Undefined if they cannot be shown apart from the other checks. */
export function excerptFailure(file: TestFile, place: FailurePlace): TestExcerpt | undefined {
  const found = file.findByTrace(place.id, place.lines);
  if (!found) return undefined;
  const steps = new TestSteps(file, found.test, found.line);
  const line = found.line ?? (guessFailedCheck(steps, place) ?? found.test).startPosition.row + 1;
  const failed = steps.checks.find(({ node }) => holdsLine(node, line));
  const last = steps.statements.findLast((one) =>
    failed ? holds(one, failed.node) : one.startPosition.row < line,
  );
  if (!last) return undefined;
  const subject = failed && isInLoop(file, failed.node) ? undefined : failed?.subject;
  const excerpt = excerptOf(steps, {
    targets: [last, ...steps.findTriggers(last, line)],
    kept: failed ? [failed.node] : [],
    edits: failed && subject ? [{ node: failed.node, text: subject }] : [],
    pickRows(rows) {
      const row = findNamedRow(file, rows, `${place.id} ${place.message}`);
      return row && [row];
    },
    parameters: place.parameters,
  });
  const hasLater = steps.checks.some(
    ({ node }) =>
      node.startPosition.row >= line && node !== failed?.node && !ENDS_TEST.test(node.text),
  );
  const expected = subject && failed?.expected;
  return excerpt && { ...excerpt, expected, leavesChecks: hasLater };
}

/** The checks that the commit gave a test, as they are written, a few to an excerpt. */
export function excerptNewChecks(file: TestFile, test: Node, ids: string[]): TestExcerpt[] {
  const steps = new TestSteps(file, test);
  const excerptFor = (targets: Node[]): TestExcerpt | undefined =>
    excerptOf(steps, { targets, kept: targets, pickRows: (rows) => chooseRows(file, rows, ids) });
  const targets = findNewChecks(steps).filter((one) => !isOtherSubtest(file, one, ids));
  const excerpts: TestExcerpt[] = [];
  for (let start = 0; start < targets.length && excerpts.length < MOST_CHECKS; ) {
    let count = Math.min(MOST_CHECKS, targets.length - start);
    let excerpt = excerptFor(targets.slice(start, start + count));
    while (!excerpt && count > 1) {
      count -= 1;
      excerpt = excerptFor(targets.slice(start, start + count));
    }
    const leavesChecks = count < targets.length || excerpt?.leavesChecks === true;
    if (excerpt) excerpts.push({ ...excerpt, leavesChecks });
    start += count;
  }
  return excerpts;
}

/** The statements that check something, and are new or use a new value. */
function findNewChecks(steps: TestSteps): Node[] {
  const { file, test, statements } = steps;
  const isNew = (node: Node): boolean => file.isNew(node);
  const checking = statements.filter(
    (one) => (steps.checksIn(one).length > 0 || one === statements.at(-1)) && !file.holdsTest(one),
  );
  const all = checking.filter(({ text }) => !ENDS_TEST.test(text));
  const frame = findFrame(file, test)?.node ?? test;
  if (!isNew(frame)) {
    const used = findSetUp(file, test, [frame], isNew);
    return used.length > 0 ? all : [];
  }
  const fresh = all.filter((one) => steps.leadingTo([one], { onlyData: true }).some(isNew));
  if (fresh.length > 0) return fresh;
  // What is new is a step, or a call of a helper that was not recognised as a check.
  const added = statements.filter(isNew);
  const next = all.find(({ startIndex }) => startIndex > (added.at(-1)?.startIndex ?? 0));
  return added.length > 0 ? [...added, ...(next ? [next] : [])] : all;
}

/** Whether it declares a subtest, and the ids name only others. */
function isOtherSubtest(file: TestFile, statement: Node, ids: string[]): boolean {
  const [title] = file.syntax.tests.innerTitlesIn?.(statement) ?? [];
  const name = title?.text.slice(1, -1).replaceAll(' ', '_');
  const subtests = ids.filter((id) => id.split('::').at(-1)?.includes('/'));
  return name !== undefined && subtests.length > 0 && !subtests.some((id) => id.includes(name));
}

/** With all the steps before the targets, or if that is too long, only those that they name. */
function excerptOf(steps: TestSteps, selection: Selection): TestExcerpt | undefined {
  for (const onlyData of [false, true]) {
    const excerpt = print(steps, steps.leadingTo(selection.targets, { onlyData }), selection);
    if (!excerpt || excerpt.code.length <= MOST_CODE) return excerpt;
  }
  return undefined;
}

function print(steps: TestSteps, chosen: Node[], selection: Selection): TestExcerpt | undefined {
  const { file, test } = steps;
  const { kept, targets, parameters = [] } = selection;
  const frame = parameters.length > 0 ? undefined : findFrame(file, test);
  const docstring = file.showsComments ? file.docstringOf(test) : [];
  const shown = frame ? [frame.node] : [...docstring, ...chosen];
  const setUp = setUpOf(file, test, shown);
  const rows = findRows(file, [...setUp, ...shown], test, kept.at(-1) ?? targets[0] ?? test);
  const picked = rows.length > 1 ? selection.pickRows(rows) : rows;
  if (!picked) return undefined;
  const removed = [
    ...rows.filter((row) => !picked.includes(row)),
    ...(frame ? steps.statements.filter((one) => !chosen.includes(one)) : []),
    ...hiddenDocstrings(file, [...shown, ...setUp]),
  ];
  const edits = [
    ...(selection.edits ?? []),
    ...removed.map((node) => ({ node, text: '' })),
    ...(frame?.edits ?? []),
    ...(file.syntax.tests.innerTitlesIn?.(test) ?? []).map((node) => ({ node, text: '""' })),
    ...steps.withoutOtherChecks(chosen, kept),
  ];
  const fitting = setUp.filter((one) => printCode(file, [one], edits).length <= MOST_SET_UP);
  return {
    setUp: fitting.map((one) => printCode(file, [one], edits)),
    code: [...parameters, printCode(file, shown, edits)].join('\n'),
    isOnlyChecks: !frame && chosen.every((one) => steps.isCheck(one)),
    lines: printedLines([...fitting, ...shown], edits),
    leavesChecks: rows.some((row) => !picked.includes(row) && file.isNew(row)),
  };
}

/** What the baseline has, an agent can look up. It cannot know which class's settings apply. */
function setUpOf(file: TestFile, test: Node, shown: Node[]): Node[] {
  const parameters = test.childrenForFieldName('parameters').filter((node) => node !== null);
  const added = findSetUp(file, test, [...shown, ...parameters], (node) => file.isNew(node));
  const { usesSettings = CALLS_OWN_HELPER } = file.syntax.tests;
  const callsHelper = shown.some((one) => usesSettings.test(one.text));
  const settings = callsHelper ? (file.syntax.tests.settingsOf?.(test) ?? []) : [];
  return inFileOrder([
    ...added,
    ...settings.filter(({ id }) => added.every((one) => one.id !== id)),
  ]);
}

function hiddenDocstrings({ syntax, showsComments }: TestFile, statements: Node[]): Node[] {
  return showsComments ? [] : statements.flatMap((one) => syntax.findDocumentation?.(one) ?? []);
}

/**
 * The check whose own text comes first in the failure's message, or else the first one. It is one
 * that the commit added, if there are any.
 */
function guessFailedCheck({ file, checks }: TestSteps, place: FailurePlace): Node | undefined {
  const { message, lines } = place;
  // A line outside the test is a helper's, whose calls are checks of no known form.
  const likely = preferring(checks, ({ subject }) => lines.length > 0 && !subject);
  const nodes = preferring(likely, ({ node }) => file.isNew(node)).map(({ node }) => node);
  const texts = nodes.map((node) => [...new Set(file.stringsIn(node))]);
  const all = texts.flat();
  const isOwn = (text: string): boolean => all.indexOf(text) === all.lastIndexOf(text);
  const positions = texts.map((own) => {
    const found = own.filter(isOwn).map((text) => message.indexOf(text));
    return Math.min(message.length, ...found.filter((index) => index >= 0));
  });
  return nodes[positions.indexOf(Math.min(...positions))];
}

function preferring<Item>(items: Item[], isBetter: (item: Item) => boolean): Item[] {
  return items.some(isBetter) ? items.filter(isBetter) : items;
}

/** There a check's values are the loop's variables, so it only makes sense as it is written. */
function isInLoop({ syntax }: TestFile, check: Node): boolean {
  return ancestorsOf(check).some(({ type }) => syntax.tests.nodes.loops.includes(type));
}
