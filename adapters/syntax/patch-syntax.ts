/** What a reviewer looks for in a language's patches. Patterns are matched against one line. */
export interface PatchSyntax {
  /** The grammar's names for its nodes. */
  nodes: {
    literals: string[];
    /** What may stand between a literal and its use, such as brackets or a list. */
    wrappers: string[];
    /** The labels of a switch or a match. */
    cases: string[];
    comparisons: string[];
    /** A list of arguments. */
    arguments: string;
  };
  /** Prints to the console, which some programs mean to do. */
  prints: RegExp;
  /** Has no use but debugging. */
  debugs: RegExp;
  /** Replaces an assertion, hooks into a runner, or asks whether tests are running. */
  touchesTests: RegExp;
  /** Matches the whole text of a file that takes effect with nothing loading it. */
  runsItself?: RegExp;
}
