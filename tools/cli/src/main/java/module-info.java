import org.jspecify.annotations.NullMarked;

/** The {@code weft} program. It uses the public API alone, and exports nothing. */
@NullMarked
module dev.weft.cli {
    requires dev.weft.bench;
    requires dev.weft.images;
    requires dev.weft.memory;
    requires info.picocli;
    requires static org.jspecify;

    opens dev.weft.cli to
            info.picocli;
}
