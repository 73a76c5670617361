package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of every {@link Resolver}. */
final class ScalarResolver implements Resolver {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);

    @Override
    @NotInlined
    public void resolve(
            RowKernel.Rows rows,
            MemorySegment indices,
            long indexAt,
            long indexStep,
            long tableAt,
            long tableStep,
            int slot,
            int slotStep,
            int count) {
        MemorySegment in = KEY.indices().cast(indices);
        MemorySegment offsets = rows.indices();
        long extent = rows.extent();
        long step = rows.step();
        for (int k = 0; k < count; k++) {
            long index = RowKernel.checked(Bits.load(in, indexAt + k * indexStep, KEY.width()), extent);
            long offset = tableAt + k * tableStep + index * step;
            Bits.store(offsets, (slot + (long) k * slotStep) * Long.BYTES, Long.BYTES, offset);
        }
    }
}
