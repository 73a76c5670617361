# shellcheck shell=sh
# What the launcher of a checkout and that of the archive share: finding Java, and starting the program on it.

# JMH still uses sun.misc.Unsafe. A class archive that does not fit the JVM is ignored, and needs no mention.
flags='--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    -Xlog:cds*=off,aot*=off'

fail() {
    printf 'weft: %s\n' "$1" >&2
    exit 1
}

# Usage: find_home PROGRAM VERSION. Prints the first Java home of that version which has the program.
find_home() {
    on_path=$(command -v "$1") && on_path=$(readlink -f "$on_path")
    for home in "${JAVA_HOME:-}" "${on_path%/bin/*}" /usr/lib/jvm/* /opt/java/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        ~/.sdkman/candidates/java/* ~/.jdks/*; do
        if [ -x "$home/bin/$1" ] && grep -Eqs "^JAVA_VERSION=\"$2[.\"-]" "$home/release"; then
            (CDPATH='' cd -- "$home" && pwd)
            return
        fi
    done
    return 1
}

# Usage: set_java_home PROGRAM NAME. The name is what to tell the user to install.
set_java_home() {
    JAVA_HOME=$(find_home "$1" 25 || find_home "$1" '(2[6-9]|[3-9][0-9])') ||
        fail "no $2 25 found: install one, such as Temurin from adoptium.net, and set JAVA_HOME to its folder"
    export JAVA_HOME
}

# No flag stops the JVM from announcing an incubator module, so this drops that line and passes on all the rest.
drop_incubator_warning() {
    while IFS= read -r line; do
        case $line in 'WARNING: Using incubator modules'*) exec cat ;; esac
        printf '%s\n' "$line"
    done
}

# Usage: launch FOLDER [ARGUMENT...]. Runs the jars in FOLDER/lib, with the class archive in FOLDER if there is one.
launch() {
    folder=$1
    shift
    case $folder in *:*) fail "Java cannot load classes from a path with a colon: $folder" ;; esac
    # In the C locale, Java cannot open a file whose name is not ASCII.
    if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then export LC_ALL=C.UTF-8; fi
    if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then terminal=true; else terminal=false; fi

    set -- -cp "$folder/lib/*" dev.weft.cli.Main "$@"
    # To name an archive that is missing would turn off the JDK's own.
    if [ -f "$folder/classes.jsa" ]; then set -- -XX:SharedArchiveFile="$folder/classes.jsa" "$@"; fi

    # A named pipe and not a pipeline, so that the JVM takes over this process, with its signals and its exit code.
    pipe=${TMPDIR:-/tmp}/weft-$$.stderr
    if mkfifo -m 600 "$pipe" 2>/dev/null; then
        # shellcheck disable=SC2094
        { rm -f "$pipe" && drop_incubator_warning; } <"$pipe" >&2 &
        exec 2>"$pipe"
    fi
    set -f
    # shellcheck disable=SC2086
    exec "$JAVA_HOME/bin/java" $flags -Dweft.terminal=$terminal ${JAVA_OPTS:-} "$@"
}
