package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import org.jspecify.annotations.Nullable;

/**
 * One primitive of a routine. Its arguments are the indices of earlier instructions, and 0 beyond its arity.
 *
 * @param lanes the type of its result
 * @param detail the port of a load or a store, the index of a number or a table, or the bits of a constant
 */
public record Instruction(Primitive primitive, DType lanes, int first, int second, int third, long detail) {
    public int argument(int position) {
        return position == 0 ? first : position == 1 ? second : third;
    }

    /** Whether all its lanes hold one value that is known before the routine runs. */
    public boolean isFixed() {
        return primitive == Primitive.NUMBER || primitive == Primitive.CONSTANT;
    }

    /** That value. */
    public long bits(long[] numbers) {
        return primitive == Primitive.NUMBER ? numbers[(int) detail] : detail;
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Instruction that
                && primitive == that.primitive
                && lanes == that.lanes
                && first == that.first
                && second == that.second
                && third == that.third
                && detail == that.detail;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * (31 * primitive.hashCode() + first) + second) + Long.hashCode(detail);
    }
}
