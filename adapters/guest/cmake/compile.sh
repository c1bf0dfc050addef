#!/bin/sh
# CMake starts the compiler through this script. It reuses an object only if the compiler, its
# arguments and the content of every file that it reads are the same. No file's time plays a part.

own=$BAKEOFF_DEPS/build/objects
# Only the build of a baseline has this folder, and only that build stores objects.
shared=${BAKEOFF_COMPILED:+$BAKEOFF_COMPILED/objects}

object= previous=
for word; do
  case $word in
    # CMake's own checks, and flags with which the compiler reads or writes more files.
    *cmTC_* | @* | *-header | *coverage* | -fprofile* | -gsplit-dwarf | -fmodule* | -fplugin* | -fsanitize*list=*)
      exec "$@" ;;
  esac
  [ "$previous" = -o ] && object=$word
  previous=$word
done
[ -n "$object" ] && [ -d "${shared:-$own}" ] || exec "$@"
expanded=$object.expanded

preprocess() {
  for word; do
    shift
    case $word in -c) word=-E ;; "$object") [ "$previous" = -o ] && word=$expanded ;; esac
    set -- "$@" "$word"
    previous=$word
  done
  "$@" 2>/dev/null && ! grep -q '\.incbin' "$expanded"
}

# The files count too, since a comment or an indent can raise a warning that is an error.
print_inputs() {
  pwd
  printf '%s\n' "$@"
  "$1" --version
  cat "$expanded"
  sed -n 's/^# 1 "\([^<].*[^/]\)".*/\1/p' "$expanded" | tr '\n' '\0' | xargs -0 cat
}

digest() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c1-64
}

preprocess "$@" && key=$(print_inputs "$@" 2>/dev/null | digest) && [ -n "$key" ] || key=
rm -f "$expanded"
[ -n "$key" ] || exec "$@"

stored=${shared:-$own}/$key
cp "$stored" "$object" 2>/dev/null || "$@" || exit
[ -n "$shared" ] || exit 0
[ -f "$stored" ] || { cp "$object" "$stored.$$" && mv "$stored.$$" "$stored"; }
cp "$object" "$own/$key"
