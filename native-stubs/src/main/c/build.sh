#!/bin/sh
# Usage: build.sh FOLDER STRICT STAMP. Writes FOLDER/SYSTEM-CPU/libweft.so, for the platform that $CC compiles for.
# Without a compiler that works, Weft runs in pure Java, so only a strict build fails.
# The file STAMP records what the library was built from, so that it is not built twice.
set -eu
library=$1/linux-x86_64/libweft.so
strict=$2
stamp=$3

inputs=$({
    ${CC:-cc} --version 2>&1 || true
    echo "${CC:-} ${CFLAGS:-}"
    cat "$(dirname "$0")"/*.[ch] "$0"
} | cksum)
# A strict build serves a lenient one too.
if [ -f "$library" ] && grep -qsx -e "true $inputs" -e "$strict $inputs" "$stamp"; then
    exit 0
fi
rm -f "$library" "$stamp"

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

if build "$@"; then
    echo "$strict $inputs" >"$stamp"
else
    echo "The C library was not built, so Weft will run in pure Java." >&2
    [ "$strict" != true ]
fi
