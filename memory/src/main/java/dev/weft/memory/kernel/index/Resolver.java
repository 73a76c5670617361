package dev.weft.memory.kernel.index;

import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** Turns a line of indices into offsets in the table. */
public interface Resolver {
    record Key(Class<? extends MemorySegment> indices, int width) {}

    static Resolver of(MemorySegment indices, int width) {
        return Templates.instance(
                MethodHandles.lookup(), Resolver.class, ScalarResolver.class, new Key(indices.getClass(), width));
    }

    /**
     * Checks {@code count} indices, and writes their offsets to slots of {@code rows.indices()}. The place of the index,
     * the offset that it is added to and the slot each move by their own step.
     */
    void resolve(
            RowKernel.Rows rows,
            MemorySegment indices,
            long indexAt,
            long indexStep,
            long tableAt,
            long tableStep,
            int slot,
            int slotStep,
            int count);
}
