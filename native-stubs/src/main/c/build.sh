#!/bin/sh
# Usage: build.sh FOLDER STRICT. Writes FOLDER/SYSTEM-CPU/libweft.so, for the platform that $CC compiles for.
# Without a compiler that works, Weft runs in pure Java, so only a strict build fails.
set -eu
library=$1/linux-x86_64/libweft.so
strict=$2
rm -f "$library"

# A compiler that does not answer fails below.
case $(${CC:-cc} -dumpmachine 2>/dev/null || true) in
x86_64*-linux* | '') ;;
*)
    echo "The C kernels are for Linux on x86-64, and ${CC:-cc} compiles for another platform, so they are left out." >&2
    exit 0
    ;;
esac

mkdir -p "$(dirname "$library")"
objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT
if [ "$strict" = true ]; then set -- -Werror; else set --; fi

# shellcheck disable=SC2086
build() {
    jobs=
    for source in "$(dirname "$0")"/*.c; do
        ${CC:-cc} -std=c11 -O2 -ffp-contract=off -Wall -Wextra "$@" -fPIC -fvisibility=hidden ${CFLAGS:-} \
            -c -o "$objects/$(basename "$source" .c).o" "$source" &
        jobs="$jobs $!"
    done
    compiled=true
    for job in $jobs; do wait "$job" || compiled=false; done
    $compiled && ${CC:-cc} -shared ${CFLAGS:-} -o "$library" "$objects"/*.o
}

build "$@" || {
    echo "The C library was not built, so Weft will run in pure Java." >&2
    [ "$strict" != true ]
}
