// What commits with different go.mod files share: downloads, and compiled dependencies.

import { pathToFileURL } from 'node:url';
import { quote } from '../../text/shell.ts';

/** The flags of "go test" that change what is compiled. */
const BUILD_FLAG = /-race\b|-tags[ =]('[^']*'|\S+)/g;

/** A package is the project's own if it is in the main module, or in a folder that replaces one. */
const IS_OTHER =
  'or .Standard (and .Module (not .Module.Main) (or (not .Module.Replace) .Module.Replace.Version))';

/** It leaves out the variants that go builds for one package's tests. */
const LIST_FORMAT = `{{if not .ForTest}}{{if ${IS_OTHER}}}other{{else}}own{{end}} {{.ImportPath}} {{join .Imports " "}}{{end}}`;

/** go lists a package after its imports. To build one that imports the project would build that too. */
const WITHOUT_OWN_CODE = `NF {
  for (field = 3; field <= NF; field++) if ($field in own) $1 = "own"
  if ($1 == "own") own[$2] = 1; else print $2
}`;

/**
 * Compiles with the cache that the project's commits share, and copies out only the entries that
 * this commit used: go sets the time of each. So a commit gets nothing that only a later one needs.
 * The copies are dated ahead, since for go to set their time again an overlay would copy each.
 * Without goindex=0, the cache would hold an index of the project's files.
 */
export function compileDependencies(runnerArgs: string): string {
  const flags = runnerArgs.match(BUILD_FLAG)?.join(' ') ?? '';
  return `own=$GOCACHE
export GOCACHE="$BAKEOFF_COMPILED/go"
mkdir -p "$own" "$GOCACHE" || exit
find "$GOCACHE" -type f -mtime -2 -exec touch -t 200001010000 {} + || exit
date +%s > "$GOCACHE/trim.txt"
GODEBUG=goindex=0 go list ${flags} -e -deps -test -f ${quote(LIST_FORMAT)} ./... |
  awk ${quote(WITHOUT_OWN_CODE)} | xargs go build ${flags} errors
cd "$GOCACHE" && find . -type f -mtime -2 | tar cf - -T - | tar xf - -C "$own" &&
  find "$own" -type f -exec touch -t 203701010000 {} +`;
}

/**
 * Has go look in `folder` before it asks the network, and adds there what it downloaded. No list of
 * versions is kept, so the folder has no say in which version is chosen.
 */
export function withSharedDownloads(script: string, folder: string): string {
  if (!/\bgo (mod|get) /.test(script)) return script;
  return `shared=${quote(`${folder}/go`)}
(
export GOPROXY=${quote(pathToFileURL(`${folder}/go`).href.replace(/[,|]/g, encodeURIComponent))},"$(go env GOPROXY)"
${script}
) || exit
cd "$GOPATH/pkg/mod/cache/download" 2>/dev/null || exit 0
find . -name '*.zip' -o -name '*.mod' -o -name '*.info' | while read -r file; do
  [ -f "$file" ] && [ ! -e "$shared/$file" ] || continue
  draft="$shared/$file.$BAKEOFF_WORKSPACE"
  mkdir -p "\${draft%/*}" && cp "$file" "$draft" && mv "$draft" "$shared/$file"
done
true`;
}
