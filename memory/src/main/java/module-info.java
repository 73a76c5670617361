import org.jspecify.annotations.NullMarked;

/** Tensors over memory segments, the copies between them, and their files. */
@NullMarked
module dev.weft.memory {
    requires transitive dev.weft.views;
    requires com.google.gson;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports dev.weft.memory;
    exports dev.weft.memory.checkpoint;
    exports dev.weft.memory.element to
            dev.weft.bench,
            dev.weft.stubs;
    exports dev.weft.memory.execution to
            dev.weft.bench,
            dev.weft.stubs;
    exports dev.weft.memory.file to
            dev.weft.bench,
            dev.weft.images;
    exports dev.weft.memory.kernel.copy to
            dev.weft.stubs;
    exports dev.weft.memory.kernel.fold to
            dev.weft.stubs;
    exports dev.weft.memory.kernel.formula to
            dev.weft.stubs;
    exports dev.weft.memory.kernel.index to
            dev.weft.stubs;
    exports dev.weft.memory.kernel.resize to
            dev.weft.stubs;
    exports dev.weft.memory.kernel.stubs to
            dev.weft.bench,
            dev.weft.stubs;
    exports dev.weft.memory.machine to
            dev.weft.bench,
            dev.weft.stubs;
    exports dev.weft.memory.plan to
            dev.weft.bench;

    uses dev.weft.memory.kernel.stubs.Stubs;
}
