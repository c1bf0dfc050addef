/** Something that the user gave is wrong. The message holds the place, the cause and the remedy. */
export class InputError extends Error {
  constructor(...problems: string[]) {
    super(problems.join('\n'));
  }
}
