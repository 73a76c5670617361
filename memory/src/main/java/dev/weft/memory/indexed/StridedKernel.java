package dev.weft.memory.indexed;

import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of the loop over indices, for a table with strides. Its {@link Row} is a constant, and so inlines. */
final class StridedKernel implements RowKernel {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Row ROW = Row.of(KEY.row());
    private static final int FIXED = KEY.row().bytes();
    private static final boolean RESOLVED = KEY.indexWidth() == OFFSETS;
    private static final int INDEX_WIDTH = RESOLVED ? Long.BYTES : KEY.indexWidth();

    @Override
    public void move(Rows rows, long tableAt, long indexAt, long streamAt, int count) {
        MemorySegment table = KEY.row().table().cast(rows.table());
        MemorySegment stream = KEY.row().stream().cast(rows.stream());
        MemorySegment indices = KEY.indices().cast(rows.indices());
        int bytes = FIXED == Row.ANY ? rows.rowBytes() : FIXED;
        long extent = rows.extent();
        long step = rows.step();
        for (int k = 0; k < count; k++) {
            long index = Bits.load(indices, indexAt + (long) k * INDEX_WIDTH, INDEX_WIDTH);
            long at = tableAt + (RESOLVED ? index : RowKernel.checked(index, extent) * step);
            if (FIXED != Row.ANY || (at >= rows.low() && at < rows.high())) {
                ROW.apply(table, at, stream, streamAt + (long) k * bytes, bytes);
            }
        }
    }
}
