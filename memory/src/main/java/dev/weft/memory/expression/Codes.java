package dev.weft.memory.expression;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** Builds the nodes that turn packed codes into numbers. A refusal's message is the cause alone. */
public final class Codes {
    /** A table fills one vector of 512 bits, in which a lookup is one instruction. */
    public static final int TABLE_ENTRIES = 16;

    public static final int TABLE_NUMBERS = TABLE_ENTRIES / 2;

    /**
     * For each width of a field, the bit at which each field of a word starts. An array would make every call of a native
     * kernel hold off the collector.
     */
    private static final MemorySegment[] STARTS = new MemorySegment[Integer.SIZE];

    static {
        Arena arena = Arena.ofAuto();
        for (int bits = 1; bits < STARTS.length; bits++) {
            int[] starts = new int[Long.SIZE / bits];
            for (int k = 0; k < starts.length; k++) {
                starts[k] = k * bits;
            }
            STARTS[bits] = arena.allocateFrom(ValueLayout.JAVA_INT, starts);
        }
    }

    private Codes() {}

    /** The starts of the fields are a leaf, so view steps can pick and order the fields like any other axis. */
    public static Expression unpack(Expression words, int bits) {
        requireIntegers(words);
        int width = Byte.SIZE * words.dtype().byteSize();
        int most = Math.min(width, Integer.SIZE - 1);
        if (bits < 1 || bits > most) {
            throw new IllegalArgumentException("a field has 1 to " + most + " bits");
        }
        DType lanes = width == Long.SIZE ? INT64 : INT32;
        Expression starts =
                Expression.of(Operand.dense(STARTS[bits], Format.nativeOrder(INT32), Shape.of(width / bits)));
        Expression shifted = Merger.apply(
                Op.SHIFT_DOWN, lanes, Arithmetic.cast(words, lanes).unsqueeze(-1), Arithmetic.cast(starts, lanes));
        return Merger.apply(Op.AND, INT32, Arithmetic.cast(shifted, INT32), Expression.number(~(-1 << bits), INT32));
    }

    public static Expression lookup(Expression codes, float[] table) {
        requireIntegers(codes);
        if (table.length > TABLE_ENTRIES || Integer.bitCount(table.length) != 1) {
            throw new IllegalArgumentException("a table has 1, 2, 4, 8 or 16 entries, not " + table.length);
        }
        long[] pairs = new long[TABLE_NUMBERS];
        for (int k = 0; k < TABLE_ENTRIES; k++) {
            long bits = Integer.toUnsignedLong(Float.floatToRawIntBits(table[k % table.length]));
            pairs[k / 2] |= bits << (k % 2 * Integer.SIZE);
        }
        Expression entries = new Expression(Shape.of(), List.of(Node.of(Op.TABLE, FLOAT32, 0)), List.of(), pairs, null);
        return Merger.apply(Op.LOOKUP, FLOAT32, Arithmetic.cast(codes, INT32), entries);
    }

    /** One entry of the table that starts at a number. */
    public static float entry(long[] numbers, int table, int index) {
        return Float.intBitsToFloat((int) (numbers[table + index / 2] >>> (index % 2 * Integer.SIZE)));
    }

    public static Expression reinterpret(Expression value, DType to) {
        DType from = value.dtype();
        Promotion.common(from, to);
        if (from == DType.BOOL || to == DType.BOOL) {
            throw new IllegalArgumentException("a bool has no bits of its own; cast it");
        }
        if (from.byteSize() != to.byteSize()) {
            throw new IllegalArgumentException("the element sizes differ");
        }
        return from == to ? Arithmetic.cast(value, to) : Merger.apply(Op.REINTERPRET, to, value);
    }

    private static void requireIntegers(Expression value) {
        if (value.dtype() == DType.BOOL || Conversions.isFloat(Conversions.partOf(value.dtype()))) {
            throw new IllegalArgumentException("it takes integers");
        }
    }
}
