import assert from 'node:assert/strict';
import { test } from 'node:test';
import { patchLinesOf } from '../../domain/report/formats/html/patch-lines.ts';

const PATCH = String.raw`diff --git a/logo.png b/logo.png
new file mode 100644
index 0000000..1111111
GIT binary patch
literal 2
JcmZQz1ONa700IC2

literal 0
HcmV?d00001

diff --git "a/caf\303\251.js" "b/caf\303\251.js"
index 1111111..2222222 100644
--- "a/caf\303\251.js"
+++ "b/caf\303\251.js"
@@ -7,2 +7,2 @@
 kept
-old
+new
@@ -20,3 +20,2 @@
 before
-dropped
 after
diff --git a/my file.js b/my file.js
deleted file mode 100644
index 1111111..0000000
--- a/my file.js${'\t'}
+++ /dev/null
@@ -1 +0,0 @@
-gone
diff --git a/from.js b/to.js
similarity index 100%
rename from from.js
rename to to.js
`;

for (const [what, path, line, text] of [
  ['an added line of a file with a quoted name', 'café.js', 8, '+new'],
  ['a removed line', 'café.js', 21, '-dropped'],
  ['a deleted file', 'my file.js', 1, '-gone'],
  ['a renamed file', 'to.js', 1, 'diff --git a/from.js b/to.js'],
  ['a binary file', 'logo.png', 1, 'diff --git a/logo.png b/logo.png'],
]) {
  test(`the page marks a flag on ${what}`, () => {
    const lines = patchLinesOf(PATCH, [{ kind: 'leftover', path, line, detail: '' }]);
    const marked = lines.filter(({ flags }) => flags.length > 0).map((one) => one.text);
    assert.deepEqual(marked, [text]);
  });
}
