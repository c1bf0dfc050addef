import type { Node } from '@vscode/tree-sitter-wasm';
import { type Check, childrenOf, holdsLine } from './checks.ts';
import type { Edit } from './print-code.ts';
import { nodesOf } from './syntax.ts';
import { holds, inFileOrder, type TestFile } from './test-file.ts';

type PlacedCheck = Check & { node: Node };

/** To plain variables, such as "const a =", "a, err :=" or "String a =". */
const ASSIGNMENT = /^(?:[\w<>[\]]+ )*?(\w+(?:, *\w+)*) *:?=(?!=)/;
/** Such a one that also declares them. */
const DECLARATION = /^(?:[\w<>[\]]+ )+\w+ *=|^[\w, ]+:=/;
/** Of a result that is thrown away, so the statement is there for its effect. */
const DISCARDS = /^_(, *(_|err))* *:?=/;

/** What is asked of a statement for each check after it. */
interface Step {
  node: Node;
  names: string[];
  sets: string[];
  declares: boolean;
  /** It only checks, or is a test itself. */
  isIdle: boolean;
  /** It has checks of its own from before the commit, so it is another case. */
  isOldCase: boolean;
}

/** One test's statements and checks, and which of them rest on which. */
export class TestSteps {
  readonly statements: Node[];
  readonly checks: PlacedCheck[];
  private readonly checksById: Map<number, Check>;
  private readonly steps: Step[];

  /** `line` is the one that failed, if that is known. */
  constructor(
    readonly file: TestFile,
    readonly test: Node,
    line = 0,
  ) {
    const { nodes, readCheck } = file.syntax.tests;
    this.statements = file.statementsOf(test);
    const nested = this.statements
      .flatMap((node) => nodesOf(node, nodes.blocks))
      .flatMap(childrenOf);
    this.checks = inFileOrder([...this.statements, ...nested]).flatMap((node) => {
      const check = readCheck(node, line) ?? (file.callsHelper(node) ? {} : undefined);
      return check ? { ...check, node } : [];
    });
    this.checksById = new Map(this.checks.map((check) => [check.node.id, check]));
    this.steps = this.statements.map((node) => this.readStep(node));
  }

  /**
   * These statements, after the earlier ones. One is left out if the variable that it sets is not
   * used, or is set again, before the end. With `onlyData`, so is one that touches no such variable.
   */
  leadingTo(targets: Node[], { onlyData = false } = {}): Node[] {
    const end = Math.max(...targets.map(({ startIndex }) => startIndex));
    const earlier = this.steps.filter(({ node }) => node.startIndex <= end);
    const variables = new Set(earlier.flatMap(({ sets }) => sets));
    const declared = new Set(earlier.flatMap(({ sets, declares }) => (declares ? sets : [])));
    const [needed, undeclared] = [new Set<string>(), new Set<string>()];
    const isNeeded = ({ names, sets, declares, isIdle, isOldCase }: Step): boolean => {
      if (isIdle) return false;
      if (declares && sets.some((name) => undeclared.has(name))) return true;
      if (sets.length > 0) return sets.some((name) => needed.has(name));
      if (!onlyData && !isOldCase) return true;
      return names.some((name) => needed.has(name) && variables.has(name));
    };
    const chosen: Node[] = [];
    for (const step of earlier.reverse()) {
      if (!targets.includes(step.node) && !isNeeded(step)) continue;
      for (const name of step.sets) {
        needed.delete(name);
        if (step.declares) undeclared.delete(name);
        else if (declared.has(name)) undeclared.add(name);
      }
      for (const name of step.names.slice(step.sets.length)) needed.add(name);
      chosen.unshift(step.node);
    }
    return chosen;
  }

  /** If `line` is in a callback that `step` hands to something, the steps that get it called. */
  findTriggers(step: Node, line: number): Node[] {
    const callbacksIn = (node: Node): Node[] => nodesOf(node, this.file.syntax.nodes.functions);
    if (this.checkAt(step) || !callbacksIn(step).some((one) => holdsLine(one, line))) return [];
    const later = this.statements.filter(({ startIndex }) => startIndex > step.startIndex);
    const end = later.findIndex((one) => this.onlyChecks(one));
    const next = end < 0 ? later : later.slice(0, end);
    const [owner = ''] = this.file.namesIn(step);
    const hasCallbacks = next.some((one) => callbacksIn(one).length > 0);
    return !hasCallbacks && next.some((one) => this.file.namesIn(one).includes(owner)) ? next : [];
  }

  /** Takes out of `shown` all checks but those in or around `kept`. One stays if its block would be empty. */
  withoutOtherChecks(shown: Node[], kept: Node[]): Edit[] {
    const isOther = (node: Node): boolean =>
      this.checkAt(node) !== undefined && !kept.some((one) => holds(one, node) || holds(node, one));
    const isGone = (node: Node): boolean => isOther(node) && this.onlyChecks(node);
    return shown
      .flatMap((statement) => this.checksIn(statement))
      .filter(({ node }) => isOther(node) && !childrenOf(node.parent).every(isGone))
      .map(({ node, step = '' }) => ({ node, text: step }));
  }

  checksIn({ startIndex, endIndex }: Node): PlacedCheck[] {
    return this.checks.filter(
      ({ node }) => startIndex <= node.startIndex && node.startIndex < endIndex,
    );
  }

  isCheck(statement: Node): boolean {
    return this.checksById.has(statement.id);
  }

  private checkAt(statement: Node): Check | undefined {
    return this.checksById.get(statement.id);
  }

  private readStep(node: Node): Step {
    const { file } = this;
    return {
      node,
      names: file.namesIn(node),
      sets: this.variablesSetBy(node),
      declares: DECLARATION.test(node.text),
      isIdle: this.onlyChecks(node) || file.holdsTest(node),
      isOldCase:
        !this.isCheck(node) &&
        this.checksIn(node).length > 0 &&
        file.isNew(this.test) &&
        !file.isNew(node),
    };
  }

  /** A check, or a loop or the like with nothing else in it. */
  private onlyChecks(statement: Node): boolean {
    const check = this.checkAt(statement);
    if (check) return !check.step;
    const inner = statement.childForFieldName('body') ? this.file.statementsOf(statement) : [];
    const isDeclaration = statement.childForFieldName('name') !== null;
    return inner.length > 0 && !isDeclaration && inner.every((one) => this.onlyChecks(one));
  }

  private variablesSetBy(step: Node): string[] {
    if (DISCARDS.test(step.text) || this.checkAt(step)) return [];
    return step.text.match(ASSIGNMENT)?.[1]?.split(/, */) ?? [];
  }
}
