import org.jspecify.annotations.NullMarked;

/** All that crosses to C. With this module present and native access enabled, tensors use it unasked. */
@NullMarked
module dev.weft.stubs {
    requires transitive dev.weft.memory;
    requires static org.jspecify;

    exports dev.weft.stubs;

    provides dev.weft.memory.kernel.stubs.Stubs with
            dev.weft.stubs.internal.NativeStubs;
}
