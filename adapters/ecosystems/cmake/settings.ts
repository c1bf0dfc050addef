// A CMakeLists.txt builds the product and registers its tests. The first is an attempt's own.
import { type Command, flatten, plainText, readCommands } from './commands.ts';

const TESTING_NAME =
  /(?<![a-z])(g|c|unit)?test|Test|(?<![A-Z])C?TEST|(?<![a-z])[cC]atch2?(?![a-z])/;
/** They switch off `assert`, or start another program in place of each test. */
const ALTERS_TESTS = /NDEBUG|^CMAKE_BUILD_TYPE$|CROSSCOMPILING_EMULATOR/;
const SOURCE_FILE = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)"?$/;

/** They say nothing of tests, whatever their words, or only go with the block that they are in. */
const NEUTRAL = /^(project|message|install|else|elseif|end\w+)$/;
/** Their first word is a name that later commands use. */
const DEFINES = /^(add_executable|function|macro)$/;

/** `text` with the donor's commands about tests in place of its own, each where the donor has it. */
export async function withTestsOf(text: string, donor: string): Promise<string> {
  const { diffArrays } = await import('diff');
  const [own, wanted] = [readCommands(text), readCommands(donor)];
  const tests = new TestCommands([...own, ...wanted]);

  const merge = (left: Command[], right: Command[]): Command[] => {
    const comparator = (one: Command, other: Command): boolean =>
      tests.keyOf(one) === tests.keyOf(other);
    const [lefts, rights] = [[...left], [...right]];
    return diffArrays(left, right, { comparator }).flatMap(({ added, removed, count = 0 }) => {
      if (added) return rights.splice(0, count).filter((one) => tests.holdsAny(one));
      if (removed) return lefts.splice(0, count).filter((one) => !tests.holdsAny(one));
      const others = rights.splice(0, count);
      return lefts.splice(0, count).map((one, index) => {
        const other = others[index] as Command;
        const head = tests.has(one) || tests.has(other) ? withOwnSources(one, other) : one;
        return { ...head, body: merge(one.body, other.body) };
      });
    });
  };
  const merged = flatten(merge(own, wanted));
  const isSame = merged.map(plainText).join() === flatten(own).map(plainText).join();
  return isSame ? text : `${merged.map(onItsOwnLine).join('')}\n`;
}

/** Tells the commands that define, build, register or alter tests. */
class TestCommands {
  /** The test programs, the functions that add tests, and the lists that tests are made from. */
  private readonly names = new Set<string>();

  constructor(commands: Command[]) {
    for (const command of flatten(commands).filter((one) => this.holdsAny(one))) {
      const [first = '', ...rest] = command.words;
      if (DEFINES.test(command.name)) this.names.add(first.toLowerCase());
      if (command.name !== 'foreach') continue;
      for (const word of rest) this.names.add(word.replace(/^\$\{|\}$/g, '').toLowerCase());
    }
  }

  has({ name, words }: Command): boolean {
    if (NEUTRAL.test(name)) return false;
    if (this.names.has(name) || this.names.has(subjectOf({ name, words }).toLowerCase()))
      return true;
    if (words.some((word) => ALTERS_TESTS.test(word))) return true;
    return [name, ...words].some((word) => !word.includes(' ') && TESTING_NAME.test(word));
  }

  holdsAny(command: Command): boolean {
    return flatten([command]).some((one) => this.has(one));
  }

  /** Commands with the same key are versions of one another. */
  keyOf(command: Command): string {
    if (command.name.startsWith('end')) return command.name;
    const isList = /^(add_executable|target_sources|set|list)$/.test(command.name);
    return isList ? `${command.name} ${subjectOf(command)}` : plainText(command);
  }
}

/** The target or variable that a command is about. */
function subjectOf({ name, words }: Pick<Command, 'name' | 'words'>): string {
  return words[name === 'list' || name === 'set_property' ? 1 : 0] ?? '';
}

/** The donor's command, but where it lists files of the product, it lists those of `own`. */
function withOwnSources(own: Command, donor: Command): Command {
  const isProduct = (word: string): boolean => SOURCE_FILE.test(word) && !TESTING_NAME.test(word);
  const rest = ({ words }: Command): string[] => words.filter((word) => !isProduct(word));
  if (rest(own).join() === rest(donor).join()) return own;
  const words = [...rest(donor), ...own.words.filter(isProduct)];
  const kept = donor.words.filter(isProduct).join() === own.words.filter(isProduct).join();
  return kept ? donor : { ...donor, words, text: plainText({ ...donor, words }) };
}

function onItsOwnLine({ text }: Command, index: number): string {
  return index === 0 || /^[ \t]*(#.*)?\r?\n/.test(text) ? text : `\n${text.trimStart()}`;
}
