#!/bin/sh
# Usage: build.sh LIBRARY STRICT. Without a compiler that works, Weft runs in pure Java, so only a strict build fails.
set -eu
library=$1
strict=$2
mkdir -p "$(dirname "$library")"
rm -f "$library"
if [ "$strict" = true ]; then set -- -Werror; else set --; fi
# shellcheck disable=SC2086
${CC:-cc} -std=c11 -O2 -Wall -Wextra "$@" -fPIC -shared -fvisibility=hidden ${CFLAGS:-} -o "$library" "$(dirname "$0")"/*.c || {
    echo "The C library was not built, so Weft will run in pure Java." >&2
    [ "$strict" != true ]
}
