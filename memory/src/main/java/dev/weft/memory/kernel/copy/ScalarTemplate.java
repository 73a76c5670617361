package dev.weft.memory.kernel.copy;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Entries;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Stride;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The template of the scalar kernels. Only its {@linkplain Templates copies} run. */
final class ScalarTemplate implements ScalarKernel {
    /** About how many cells C2 puts into one turn of the loop. */
    static final int UNROLLED_CELLS = 8;

    /** The bytes of source and target that stay in the first-level cache, and the fewest columns that repay a loop. */
    private static final int BAND_BYTES = 24 << 10;

    private static final int NARROWEST_BAND = 96;

    /** A copy of {@code cellBytes} or, with two formats, a cast. */
    record Key(
            int cellBytes,
            @Nullable Format from,
            @Nullable Format to,
            Sides sides,
            @Nullable ConstantSteps steps) {
        // Written out, since a record's own take a fresh JVM milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && parts().equals(key.parts());
        }

        @Override
        public int hashCode() {
            return parts().hashCode();
        }

        private List<@Nullable Object> parts() {
            return Arrays.<@Nullable Object>asList(
                    cellBytes, from, to, sides, steps == null ? null : List.of(steps.source(), steps.target()));
        }
    }

    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final @Nullable Format FROM = KEY.from();
    private static final @Nullable Format TO = KEY.to();
    private static final @Nullable ConstantSteps STEPS = KEY.steps();
    private static final int READ = Math.min(Integer.highestOneBit(KEY.cellBytes()), Long.BYTES);
    private static final int WRITTEN = TO == null ? READ : TO.width();
    /** A cell of another size is two moves, which may overlap. */
    private static final int SECOND = KEY.cellBytes() - READ;

    /** Where such cells are adjacent in the target, one wider move does, since the next cell overwrites the excess. */
    private static final int WIDE = SECOND > 0 && READ < Long.BYTES ? 2 * READ : 0;

    private static final Class<?> IN = SegmentKinds.lanes(KEY.sides().source());
    private static final Class<?> OUT = SegmentKinds.lanes(KEY.sides().target());

    /** Whether both sides are arrays with a cell in each entry. Those have cheaper checks, and are quick before C2 is done. */
    private static final boolean IN_ENTRIES = SECOND == 0
            && SegmentKinds.hasEntriesOf(KEY.sides().source(), READ)
            && SegmentKinds.hasEntriesOf(KEY.sides().target(), WRITTEN);

    /** What each byte becomes. Looking it up is twice as quick as the quickest conversion to a float. */
    private static final long @Nullable [] CONVERTED_BYTES = FROM != null && READ == 1 ? convertedBytes() : null;

    private static long[] convertedBytes() {
        long[] table = new long[1 << Byte.SIZE];
        for (int bits = 0; bits < table.length; bits++) {
            table[bits] = computed((byte) bits);
        }
        return table;
    }

    @Override
    @NotInlined
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        int count = (int) columns.extent();
        int band = bandOf(rows, columns);
        for (int done = 0; done < count; done += band) {
            long read = from + columns.source().at(done);
            long written = to + columns.target().at(done);
            int some = Math.min(band, count - done);
            if (!IN_ENTRIES || !inArrays(source, read, target, written, grid, some)) {
                inSegments(source, read, target, written, grid, some);
            }
        }
    }

    /** Rows that interleave go through the same cache lines, so they take turns on a band of columns. */
    private static int bandOf(Loop rows, Loop columns) {
        long step = Math.abs(columns.target().step());
        boolean interleave =
                columns.isEven() && rows.extent() > 1 && Math.abs(rows.target().at(1)) < step;
        long band = interleave
                ? Math.max(BAND_BYTES / (step + Math.abs(columns.source().step())), NARROWEST_BAND)
                : columns.extent();
        return (int) Math.min(band, columns.extent());
    }

    @NotInlined
    private void inSegments(MemorySegment source, long from, MemorySegment target, long to, Grid grid, int count) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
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
        if (WIDE > 0
                && targetStep == READ + SECOND
                && Math.max(from, from + (count - 1) * sourceStep) + WIDE <= in.byteSize()) {
            for (int k = 0; k < count - 1; k++) {
                Bits.store(
                        out,
                        to + (long) k * (READ + SECOND),
                        WIDE,
                        Bits.load(in, from + k * (STEPS == null ? sourceStep : STEPS.source()), WIDE));
            }
            cell(in, from + (count - 1) * sourceStep, out, to + (count - 1) * targetStep);
            return;
        }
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

    /** Returns false, and does nothing, unless the columns step evenly through entries of arrays that show themselves. */
    private static boolean inArrays(
            MemorySegment source, long from, MemorySegment target, long to, Grid grid, int count) {
        Object in = source.heapBase().orElse(null);
        Object out = target.heapBase().orElse(null);
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        long read = source.address() + from;
        long written = target.address() + to;
        if (in == null
                || out == null
                || !columns.isEven()
                || (read | rows.source().grain() | columns.source().step()) % READ != 0
                || (written | rows.target().grain() | columns.target().step()) % WRITTEN != 0) {
            return false;
        }
        for (int row = 0; row < (int) rows.extent(); row++) {
            entries(
                    in,
                    (int) ((read + rows.source().at(row)) / READ),
                    (int) (columns.source().step() / READ),
                    out,
                    (int) ((written + rows.target().at(row)) / WRITTEN),
                    (int) (columns.target().step() / WRITTEN),
                    count);
        }
        return true;
    }

    private static void entries(
            Object source, int from, int sourceStep, Object target, int to, int targetStep, int count) {
        int read = STEPS == null ? sourceStep : (int) (STEPS.source() / READ);
        int written = STEPS == null ? targetStep : (int) (STEPS.target() / WRITTEN);
        for (int k = 0; k < count; k++) {
            Entries.set(target, to + k * written, OUT, converted(Entries.get(source, from + k * read, IN)));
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
        return CONVERTED_BYTES == null ? computed(bits) : CONVERTED_BYTES[(int) bits & 0xff];
    }

    private static long computed(long bits) {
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
