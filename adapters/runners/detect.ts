import type { Dependencies } from '../ecosystems/dependencies.ts';
import type { DetectedSettings } from '../ecosystems/detected.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { isInLanguages } from '../syntax/languages.ts';
import { RUNNERS } from './index.ts';

/** How a test file of this tree is run, if we can tell. `text` is the file's content. */
export function detect(tree: Dependencies, file: string, text = ''): DetectedSettings | undefined {
  const possible = ECOSYSTEMS.filter(({ languages }) => isInLanguages(file, languages));
  const found = possible.map((ecosystem) => {
    const runners = RUNNERS.filter((runner) => runner.ecosystem === ecosystem);
    return ecosystem.detect(tree, file, text, runners);
  });
  return found.find(Boolean);
}
