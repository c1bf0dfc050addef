import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { withScratch } from './folders.ts';

/** Hands the terminal to the user's editor. Throws if it fails, as vi does after ":cq". */
export function editText(name: string, text: string): Promise<string> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  return withScratch(async (folder) => {
    const path = join(folder, name);
    writeFileSync(path, text);
    // Like git, this lets the variable hold arguments.
    const { exitCode } = await execa('sh', ['-c', `${editor} "$1"`, 'sh', path], {
      stdio: 'inherit',
      reject: false,
    });
    if (exitCode !== 0)
      throw new Error(`${editor} exited with ${exitCode}, so nothing changed. Check $EDITOR.`);
    return readFileSync(path, 'utf8');
  });
}
