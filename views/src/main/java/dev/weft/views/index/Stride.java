package dev.weft.views.index;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** How one side of a loop moves: by a fixed step, or through a table of offsets whose first is 0. */
public final class Stride {
    private final long step;
    private final long @Nullable [] table;
    private final long grain;

    private Stride(long step, long @Nullable [] table) {
        this.step = step;
        this.table = table;
        long common = Math.abs(step);
        for (int turn = 0; table != null && turn < table.length && common != 1; turn++) {
            common = Arithmetic.gcd(common, table[turn]);
        }
        this.grain = common;
    }

    public static Stride of(long step) {
        return new Stride(step, null);
    }

    /** The stride with these offsets: a fixed step if they are evenly spaced. */
    static Stride listing(long extent, LongUnaryOperator offsets) {
        long[] table = new long[Math.toIntExact(extent)];
        Arrays.setAll(table, offsets::applyAsLong);
        return new IndexTable(table).isEvenlySpaced() ? of(extent > 1 ? table[1] : 0) : new Stride(0, table);
    }

    public boolean isListed() {
        return table != null;
    }

    /** The fixed step. That of a table is 0. */
    public long step() {
        return step;
    }

    public long at(long turn) {
        return table == null ? turn * step : table[(int) turn];
    }

    /** The stride of {@code extent} turns from turn {@code first} on. */
    Stride from(long first, long extent) {
        return table == null ? this : listing(extent, turn -> at(first + turn) - at(first));
    }

    /** The same moves in a unit that is {@code factor} times smaller. */
    public Stride times(long factor) {
        return table == null ? of(step * factor) : listing(table.length, turn -> at(turn) * factor);
    }

    /** The finest step: every offset is a multiple of it. */
    public long grain() {
        return grain;
    }

    /** The lowest offset of so many turns. */
    public long lowest(long extent) {
        return table == null
                ? Math.min(0, at(extent - 1))
                : Arrays.stream(table).min().orElse(0);
    }

    /** The highest offset of so many turns. */
    public long highest(long extent) {
        return table == null
                ? Math.max(0, at(extent - 1))
                : Arrays.stream(table).max().orElse(0);
    }

    @Override
    public String toString() {
        return table == null ? Long.toString(step) : "table";
    }
}
