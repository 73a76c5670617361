# shellcheck shell=sh
# What the launcher of a checkout and that of the archive share: finding Java, and starting the program on it.

# JMH still uses sun.misc.Unsafe. A class archive that does not fit the JVM is ignored, and needs no mention.
flags='--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    -Xlog:cds*=off,aot*=off'

# The archive is mapped where it was made, which saves rewriting its pointers.
quick_start='-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0'

fail() {
    printf 'weft: %s\n' "$1" >&2
    exit 1
}

# Usage: find_home PROGRAM VERSION. Prints the first Java home of that version which has the program.
find_home() {
    on_path=$(command -v "$1") && on_path=$(readlink -f "$on_path")
    for home in "${JAVA_HOME:-}" "${on_path%/bin/*}" /usr/lib/jvm/* /usr/lib64/jvm/* /opt/java/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home ~/Library/Java/JavaVirtualMachines/*/Contents/Home \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home ~/.sdkman/candidates/java/* ~/.jdks/*; do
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

# Usage: archive_folder FOLDER CACHE. Prints where in CACHE the class archive for this Java and the jars in FOLDER/lib
# belongs. An archive fits no others.
# shellcheck disable=SC2012
archive_folder() {
    key=$(LC_ALL=C TZ=UTC ls -lnL "$JAVA_HOME/lib/modules" "$1"/lib/*.jar | cksum) && printf '%s\n' "$2/${key%% *}"
}

# Usage: archive_classes FOLDER ARCHIVE_FOLDER. Whoever makes that folder fills it, so it is tried once.
# This is no AOT cache, since those leave out picocli's old bytecode, and link no classes beside an incubator module.
# shellcheck disable=SC2086
archive_classes() (
    set -f
    umask 077
    work=$2/work
    mkdir -p "${2%/*}" && mkdir "$2" && mkdir "$work" || exit 0
    # To resolve the constants of a class links it, and picocli's classes are archived only if they are not linked.
    "$JAVA_HOME/bin/java" $flags -XX:DumpLoadedClassList="$work/loaded" -cp "$1/lib/*" dev.weft.cli.Training "$work" &&
        grep -Ev '^@cp (picocli|dev/weft/cli)/' "$work/loaded" >"$work/classes" &&
        "$JAVA_HOME/bin/java" $flags -Xshare:dump -XX:SharedClassListFile="$work/classes" \
            -XX:SharedArchiveFile="$work/classes.jsa" -cp "$1/lib/*" &&
        mv "$work/classes.jsa" "$2"
    rm -rf "$work"
)

# Usage: launch FOLDER CACHE [ARGUMENT...]. Runs the jars in FOLDER/lib, with a class archive that is kept in CACHE.
launch() {
    folder=$1
    cache=$2
    shift 2
    case $folder in *:*) fail "Java cannot load classes from a path with a colon: $folder" ;; esac
    # In the C locale, Java cannot open a file whose name is not ASCII.
    if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then export LC_ALL=C.UTF-8; fi
    if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then terminal=true; else terminal=false; fi

    # Measurements start as a user's program does, and with nothing in the background. Java splits this path at colons.
    case ${1:-} in bench | race | tune) cache='' ;; esac
    case $cache in *:* | [!/]*) cache='' ;; esac
    set -- -cp "$folder/lib/*" dev.weft.cli.Main "$@"
    if [ -n "$cache" ] && { archive=$(archive_folder "$folder" "$cache"); } 2>/dev/null; then
        # To name an archive that is missing would turn off the JDK's own. Another user's could hold any code.
        # shellcheck disable=SC3067,SC2086
        if [ -O "$archive/classes.jsa" ]; then
            set -- $quick_start -XX:SharedArchiveFile="$archive/classes.jsa" "$@"
        elif [ ! -d "$archive" ]; then
            (
                exec </dev/null >/dev/null 2>&1
                trap '' HUP
                archive_classes "$folder" "$archive" &
            )
        fi
    fi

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
