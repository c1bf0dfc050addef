/** Control characters, and those that reverse the direction of text. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/**
 * Text that a terminal shows and does not obey. Tickets, logs and transcripts are anybody's words.
 */
export function escapeControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20
      ? `^${String.fromCharCode(code + 0x40)}`
      : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

export function print(text: string): void {
  process.stdout.write(`${escapeControls(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${escapeControls(text)}\n`);
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printWarnings(warnings: string[]): void {
  for (const warning of warnings) warn(`warning: ${warning}`);
}
