// With no runner, bakeoff does not know which files say how the tests run. It reads that from the
// project's own command: the scripts and settings that it names, and those that they name in turn.

import { posix } from 'node:path';
import { TASK_FILES } from '../../../adapters/ci/task-files.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import type { TestSettings } from '../../../manifest/types.ts';
import { isNamedForTesting, subjectOfTest, testMatcher } from './names.ts';

const SETTINGS = /\.(xml|ini|cfg|conf|dist|json|toml|ya?ml|runsettings)$/;
const SET_UP = /^(bootstrap|set-?up|run-?tests?)\b/i;
const WORD = /[\w./+-]+/g;
/** The first word of each command of a script, after any variables. */
const PROGRAM = /(?:^|&&|[;|(]|": *")[ \t@-]*(?:\w+=\S* +)*(?:exec +)?([\w./-]+)/gm;

interface FixTree {
  repository: Repository;
  id: string;
  paths: string[];
  changedByFix: Set<string>;
}

export class CommandFiles {
  private readonly files = new Set<string>();
  private readonly programs = new Set<string>();

  private constructor(
    private readonly settings: TestSettings,
    private readonly tree: FixTree,
  ) {}

  static async find(settings: TestSettings, tree: FixTree): Promise<CommandFiles> {
    const found = new CommandFiles(settings, tree);
    if (!settings.runner && settings.suiteCommand) await found.follow(settings.suiteCommand);
    return found;
  }

  /** A new file counts too: phpunit.xml would be read in place of phpunit.xml.dist. */
  has(path: string): boolean {
    if (this.files.has(path)) return true;
    return this.isSettingsOfProgram(path) && !this.isBuildOfFix(path);
  }

  private async follow(command: string): Promise<void> {
    const { repository, id, paths } = this.tree;
    const words = command.match(WORD) ?? [];
    // The command may start its program through another, as "php vendor/bin/phpunit" does.
    this.addPrograms(words.filter((word) => !word.startsWith('-') && !/\.\w+$/.test(word)));
    this.addFiles(words, this.settings.cwd, (path) => this.isScriptOrSettings(path, command));
    const read = new Set<string>();
    for (;;) {
      const unread = paths.filter((path) => !read.has(path) && this.mayNameOthers(path));
      if (unread.length === 0) return;
      for (const path of unread) read.add(path);
      for (const [path, text] of await repository.texts(id, unread)) this.readFile(path, text);
    }
  }

  private mayNameOthers(path: string): boolean {
    return this.files.has(path) || this.isSettingsOfProgram(path);
  }

  /** A Makefile names the source too, so here only a file's name can show that it judges. */
  private readFile(path: string, text: string): void {
    const isScript = isTaskFile(path) || isShellScript(path);
    if (isScript) this.addPrograms(programsIn(text));
    for (const folder of [this.settings.cwd, posix.dirname(path)])
      this.addFiles(text.match(WORD) ?? [], folder, (named) => this.isForTests(named));
  }

  private addPrograms(words: string[]): void {
    for (const word of words) this.programs.add(posix.basename(word).toLowerCase());
  }

  private addFiles(words: string[], folder: string, judges: (path: string) => boolean): void {
    const named = new Set(words.map((word) => posix.join(folder, word)));
    for (const path of this.tree.paths) if (named.has(path) && judges(path)) this.files.add(path);
  }

  /** The command may name source too, to compile it or to load it. */
  private isScriptOrSettings(path: string, command: string): boolean {
    if (this.isForTests(path)) return true;
    if (this.tree.changedByFix.has(path) || this.hasOwnTests(path)) return false;
    const isStarted = programsIn(command).some(
      (one) => posix.join(this.settings.cwd, one) === path,
    );
    return SETTINGS.test(path) || isShellScript(path) || (isStarted && !isCodeFile(path));
  }

  private isForTests(path: string): boolean {
    if (this.hasOwnTests(path) || testMatcher(this.settings)(path)) return false;
    const isSetUp = SET_UP.test(posix.basename(path)) && !this.tree.changedByFix.has(path);
    return isSetUp || isNamedForTesting(path);
  }

  private hasOwnTests(path: string): boolean {
    const isTest = testMatcher(this.settings);
    const { name } = posix.parse(path);
    return this.tree.paths.some((one) => isTest(one) && subjectOfTest(one) === name);
  }

  /** A program reads the file that is named after it, such as phpunit.xml, .proverc or Makefile. */
  private isSettingsOfProgram(path: string): boolean {
    if (this.programs.size === 0 || isCodeFile(path)) return false;
    if (posix.dirname(path) !== this.settings.cwd) return false;
    const name = posix.basename(path);
    const task = TASK_FILES.find(({ file }) => file.test(name));
    if (task) return this.programs.has(task.program);
    const [, program = ''] = name.match(/^\.([\w-]+?)(rc)?$/) ?? name.match(/^\.?([\w-]+)\./) ?? [];
    return (
      this.programs.has(program.toLowerCase()) && (name.startsWith('.') || SETTINGS.test(name))
    );
  }

  /** The real fix's Makefile may name a source file that only the real fix has. */
  private isBuildOfFix(path: string): boolean {
    return isTaskFile(path) && this.tree.changedByFix.has(path);
  }
}

function isTaskFile(path: string): boolean {
  return TASK_FILES.some(({ file }) => file.test(posix.basename(path)));
}

function isShellScript(path: string): boolean {
  return /(^|\/)[^./]+(\.(ba)?sh)?$/.test(path);
}

function programsIn(script: string): string[] {
  const started = [...script.matchAll(PROGRAM)].map(([, word = '']) => word);
  return [...started, ...(script.match(/[\w./-]*\bbin\/[\w-]+/g) ?? [])];
}
