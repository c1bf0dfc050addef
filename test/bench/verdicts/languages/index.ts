import { cpp } from './cpp.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';

const LANGUAGES = [javascript, python, go, rust, ruby, java, cpp, php];

/** That of the runner, or else of the first of `paths` that is code. */
export function languageOf(runner: string | undefined, paths: string[]): Language | undefined {
  return (
    LANGUAGES.find(({ commands }) => runner && runner in commands) ??
    LANGUAGES.find(({ code }) => paths.some((path) => code.test(path)))
  );
}
