import org.jspecify.annotations.NullMarked;

/** Images and picture files as tensors. It is a module of its own, so that tensors need no {@code java.desktop}. */
@NullMarked
@SuppressWarnings("requires-automatic") // metadata-extractor has no module descriptor
module dev.weft.images {
    requires transitive dev.weft.memory;
    requires transitive java.desktop;
    requires com.drew.metadata;
    requires static org.jspecify;

    exports dev.weft.images;
}
