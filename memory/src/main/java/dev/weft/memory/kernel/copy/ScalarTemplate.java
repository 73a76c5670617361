package dev.weft.memory.kernel.copy;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Stride;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The template of the scalar kernels. Only its {@linkplain Templates copies} run. */
final class ScalarTemplate implements ScalarKernel {
    /** About how many cells C2 puts into one turn of the loop. */
    static final int UNROLLED_CELLS = 8;

    /** A copy of {@code cellBytes} or, with two formats, a cast. */
    record Key(
            int cellBytes,
            @Nullable Format from,
            @Nullable Format to,
            Sides sides,
            @Nullable ConstantSteps steps) {}

    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final @Nullable Format FROM = KEY.from();
    private static final @Nullable Format TO = KEY.to();
    private static final @Nullable ConstantSteps STEPS = KEY.steps();
    private static final int READ = Math.min(Integer.highestOneBit(KEY.cellBytes()), Long.BYTES);
    private static final int WRITTEN = TO == null ? READ : TO.width();
    /** A cell of another size is two moves, which may overlap. */
    private static final int SECOND = KEY.cellBytes() - READ;

    @Override
    @NotInlined
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        int count = (int) columns.extent();
        for (int row = 0; row < (int) rows.extent(); row++) {
            long read = from + rows.source().at(row);
            long written = to + rows.target().at(row);
            if (columns.isEven()) {
                line(
                        source,
                        read,
                        columns.source().step(),
                        target,
                        written,
                        columns.target().step(),
                        count);
            } else {
                listed(source, read, columns.source(), target, written, columns.target(), count);
            }
        }
    }

    @Override
    @NotInlined
    public void line(
            MemorySegment source,
            long from,
            long sourceStep,
            MemorySegment target,
            long to,
            long targetStep,
            int count) {
        MemorySegment in = KEY.sides().source().cast(source);
        MemorySegment out = KEY.sides().target().cast(target);
        if (STEPS != null) {
            for (int k = 0; k < count; k++) {
                cell(in, from + k * STEPS.source(), out, to + k * STEPS.target());
            }
            return;
        }
        long read = from;
        long written = to;
        for (int k = 0; k < count; k++, read += sourceStep, written += targetStep) {
            cell(in, read, out, written);
        }
    }

    private static void listed(
            MemorySegment source, long from, Stride reads, MemorySegment target, long to, Stride writes, int count) {
        MemorySegment in = KEY.sides().source().cast(source);
        MemorySegment out = KEY.sides().target().cast(target);
        for (int k = 0; k < count; k++) {
            cell(in, from + reads.at(k), out, to + writes.at(k));
        }
    }

    private static void cell(MemorySegment source, long from, MemorySegment target, long to) {
        Bits.store(target, to, WRITTEN, converted(Bits.load(source, from, READ)));
        if (SECOND > 0) {
            Bits.store(target, to + SECOND, READ, Bits.load(source, from + SECOND, READ));
        }
    }

    private static long converted(long bits) {
        if (FROM == null || TO == null) {
            return bits;
        }
        long result = Conversions.convert(FROM.swapped() ? Bits.swap(bits, READ) : bits, FROM.dtype(), TO.dtype());
        return TO.swapped() ? Bits.swap(result, WRITTEN) : result;
    }

    @Override
    public String toString() {
        return FROM == null
                ? "scalar copy of " + KEY.cellBytes() + "-byte cells"
                : "scalar cast of " + FROM + " to " + TO;
    }
}
