import assert from 'node:assert/strict';
import { test } from 'node:test';
import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import { readDocComments } from '../../adapters/syntax/doc-comments.ts';

for (const [path, source] of Object.entries({
  'a.py': `def Trim(text):
    """Drops blanks.

    Tabs too.
    """
    # A loop is faster.
    return text
def _inner():
    """Private."""`,
  'a.ts': `// The licence.

export function other() {}
/**
 * Drops blanks.
 *
 * Tabs too.
 */
export const Trim = (text) => text;`,
  'a.go': `package a
// Private.
func inner() {}
// Drops blanks.
//
// Tabs too.
func Trim() {}`,
  'a.rs': '/// Drops blanks.\n///\n/// Tabs too.\n#[inline]\npub fn Trim() {}',
})) {
  test(`of ${path}, only the comment of the public name is read`, async () => {
    assert.deepEqual(await readDocComments(syntaxFor(path), path, source), [
      { name: 'Trim', text: 'Drops blanks.\n\nTabs too.' },
    ]);
  });
}
