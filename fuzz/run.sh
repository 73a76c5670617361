#!/bin/sh
# The body of `weft fuzz`, which has set JAVA_HOME.
set -eu
here=$(dirname "$(readlink -f "$0")")

# The targets write a file or more for each input, so these go to memory where the system offers that.
if [ -w /dev/shm ]; then scratch=/dev/shm; else scratch=${TMPDIR:-/tmp}; fi
scratch=$(mktemp -d "$scratch/weft-fuzz.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

# Each campaign runs its own copy of the jars, so that the next one can build beside it.
mkdir -p "$here/work"
(
    if command -v flock >/dev/null; then flock 9; fi
    rm -rf "$here/target/lib"
    cd "$here/.."
    mvn --batch-mode --quiet --also-make --projects fuzz -Pjazzer -Dmaven.test.skip package </dev/null >&2 || exit 2
    cp "$here/target/weft-fuzz.jar" "$here"/target/lib/*.jar "$scratch"
) 9>"$here/work/build.lock"

"$JAVA_HOME/bin/java" -Djava.io.tmpdir="$scratch" -cp "$scratch/*" dev.weft.fuzz.Campaign "$here" "$@"
