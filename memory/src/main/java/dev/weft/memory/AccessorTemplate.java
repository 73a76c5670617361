package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.SeparateAxes;
import dev.weft.views.index.SeparateAxes.Term;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The template of the accessors. Only its {@linkplain Templates copies} run. The first four axes have fields of their
 * own, which the JIT keeps out of a loop as it cannot the elements of an array.
 */
final class AccessorTemplate extends Accessor {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final DType TYPE = KEY.format().dtype();
    private static final int WIDTH = TYPE.byteSize();
    private static final boolean MAPPED = SegmentKinds.isMapped(KEY.segment());
    private static final boolean STRIDED = KEY.way() == Way.STRIDES;
    private static final boolean TERMS = KEY.way() == Way.TERMS;
    /** Strides lead to a byte offset or, if the view has none, to the row-major index that its map takes. */
    private static final long UNIT = STRIDED ? KEY.unit() : 1;

    /** Two calls shorter than {@link Bits#load}, which leaves more of the JIT's depth of inlining to the user's loop. */
    private static final VarHandle CELL = switch (WIDTH) {
        case 1 -> ValueLayout.JAVA_BYTE.varHandle();
        case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED.varHandle();
        case 4 -> ValueLayout.JAVA_INT_UNALIGNED.varHandle();
        default -> ValueLayout.JAVA_LONG_UNALIGNED.varHandle();
    };

    private static final Term NO_TERM = new Term(0, 0, 0, 0, new long[0]);

    private final MemorySegment segment;
    private final IndexMap map;
    private final int rank;
    private final long origin;
    private final long[] extents;
    private final long[] strides;
    private final long extent0;
    private final long extent1;
    private final long extent2;
    private final long extent3;
    private final long stride0;
    private final long stride1;
    private final long stride2;
    private final long stride3;
    private final Term[] terms;
    private final Term term0;
    private final Term term1;
    private final Term term2;
    private final Term term3;
    /** With terms, the one fill as it would lie in memory. */
    private final long fill;

    /** The instance that makes the others. */
    AccessorTemplate() {
        this(Tensor.wrap(new byte[0]), null);
    }

    private AccessorTemplate(Tensor tensor, @Nullable SeparateAxes axes) {
        segment = tensor.segment();
        map = IndexMap.of(tensor.layout());
        extents = tensor.shape().toArray();
        rank = extents.length;
        origin = STRIDED && tensor.shape().size() > 0 ? map.elementAt(0) * UNIT : 0;
        strides = Objects.requireNonNull((STRIDED ? map : IndexMap.of(Layout.rowMajor(tensor.shape()))).strides());
        for (int axis = 0; axis < rank; axis++) {
            strides[axis] *= UNIT;
        }
        long[] firstExtents = Arrays.copyOf(extents, 4);
        long[] firstStrides = Arrays.copyOf(strides, 4);
        extent0 = firstExtents[0];
        extent1 = firstExtents[1];
        extent2 = firstExtents[2];
        extent3 = firstExtents[3];
        stride0 = firstStrides[0];
        stride1 = firstStrides[1];
        stride2 = firstStrides[2];
        stride3 = firstStrides[3];
        terms = new Term[Math.max(rank, 4)];
        for (int axis = 0; axis < terms.length; axis++) {
            terms[axis] = axes != null && axis < rank ? axes.terms().get(axis) : NO_TERM;
        }
        term0 = terms[0];
        term1 = terms[1];
        term2 = terms[2];
        term3 = terms[3];
        Number masked = axes == null ? null : axes.fill();
        fill = masked == null ? 0 : ordered(Numbers.bitsOf(masked, TYPE));
    }

    @Override
    Accessor over(Tensor tensor, @Nullable SeparateAxes axes) {
        return new AccessorTemplate(tensor, axes);
    }

    @Override
    public Shape shape() {
        return map.shape();
    }

    @Override
    public int getInt(long i) {
        return (int) load(locate(i), INT32);
    }

    @Override
    public int getInt(long i, long j) {
        return (int) load(locate(i, j), INT32);
    }

    @Override
    public int getInt(long i, long j, long k) {
        return (int) load(locate(i, j, k), INT32);
    }

    @Override
    public int getInt(long i, long j, long k, long l) {
        return (int) load(locate(i, j, k, l), INT32);
    }

    @Override
    public int getInt(long... position) {
        return (int) load(locate(position), INT32);
    }

    @Override
    public long getLong(long i) {
        return load(locate(i), INT64);
    }

    @Override
    public long getLong(long i, long j) {
        return load(locate(i, j), INT64);
    }

    @Override
    public long getLong(long i, long j, long k) {
        return load(locate(i, j, k), INT64);
    }

    @Override
    public long getLong(long i, long j, long k, long l) {
        return load(locate(i, j, k, l), INT64);
    }

    @Override
    public long getLong(long... position) {
        return load(locate(position), INT64);
    }

    @Override
    public float getFloat(long i) {
        return Float.intBitsToFloat((int) load(locate(i), FLOAT32));
    }

    @Override
    public float getFloat(long i, long j) {
        return Float.intBitsToFloat((int) load(locate(i, j), FLOAT32));
    }

    @Override
    public float getFloat(long i, long j, long k) {
        return Float.intBitsToFloat((int) load(locate(i, j, k), FLOAT32));
    }

    @Override
    public float getFloat(long i, long j, long k, long l) {
        return Float.intBitsToFloat((int) load(locate(i, j, k, l), FLOAT32));
    }

    @Override
    public float getFloat(long... position) {
        return Float.intBitsToFloat((int) load(locate(position), FLOAT32));
    }

    @Override
    public double getDouble(long i) {
        return Double.longBitsToDouble(load(locate(i), FLOAT64));
    }

    @Override
    public double getDouble(long i, long j) {
        return Double.longBitsToDouble(load(locate(i, j), FLOAT64));
    }

    @Override
    public double getDouble(long i, long j, long k) {
        return Double.longBitsToDouble(load(locate(i, j, k), FLOAT64));
    }

    @Override
    public double getDouble(long i, long j, long k, long l) {
        return Double.longBitsToDouble(load(locate(i, j, k, l), FLOAT64));
    }

    @Override
    public double getDouble(long... position) {
        return Double.longBitsToDouble(load(locate(position), FLOAT64));
    }

    @Override
    public void setLong(long value, long i) {
        store(locate(i), value, INT64);
    }

    @Override
    public void setLong(long value, long i, long j) {
        store(locate(i, j), value, INT64);
    }

    @Override
    public void setLong(long value, long i, long j, long k) {
        store(locate(i, j, k), value, INT64);
    }

    @Override
    public void setLong(long value, long i, long j, long k, long l) {
        store(locate(i, j, k, l), value, INT64);
    }

    @Override
    public void setLong(long value, long... position) {
        store(locate(position), value, INT64);
    }

    @Override
    public void setFloat(float value, long i) {
        store(locate(i), Float.floatToRawIntBits(value), FLOAT32);
    }

    @Override
    public void setFloat(float value, long i, long j) {
        store(locate(i, j), Float.floatToRawIntBits(value), FLOAT32);
    }

    @Override
    public void setFloat(float value, long i, long j, long k) {
        store(locate(i, j, k), Float.floatToRawIntBits(value), FLOAT32);
    }

    @Override
    public void setFloat(float value, long i, long j, long k, long l) {
        store(locate(i, j, k, l), Float.floatToRawIntBits(value), FLOAT32);
    }

    @Override
    public void setFloat(float value, long... position) {
        store(locate(position), Float.floatToRawIntBits(value), FLOAT32);
    }

    @Override
    public void setDouble(double value, long i) {
        store(locate(i), Double.doubleToRawLongBits(value), FLOAT64);
    }

    @Override
    public void setDouble(double value, long i, long j) {
        store(locate(i, j), Double.doubleToRawLongBits(value), FLOAT64);
    }

    @Override
    public void setDouble(double value, long i, long j, long k) {
        store(locate(i, j, k), Double.doubleToRawLongBits(value), FLOAT64);
    }

    @Override
    public void setDouble(double value, long i, long j, long k, long l) {
        store(locate(i, j, k, l), Double.doubleToRawLongBits(value), FLOAT64);
    }

    @Override
    public void setDouble(double value, long... position) {
        store(locate(position), Double.doubleToRawLongBits(value), FLOAT64);
    }

    private long locate(long i) {
        checkRank(1);
        if (TERMS) {
            return term(term0, i, 0);
        }
        return origin + last(inside(i, extent0, 0), stride0);
    }

    private long locate(long i, long j) {
        checkRank(2);
        if (TERMS) {
            return term(term0, i, 0) + term(term1, j, 1);
        }
        return origin + inside(i, extent0, 0) * stride0 + last(inside(j, extent1, 1), stride1);
    }

    private long locate(long i, long j, long k) {
        checkRank(3);
        if (TERMS) {
            return term(term0, i, 0) + term(term1, j, 1) + term(term2, k, 2);
        }
        long row = origin + inside(i, extent0, 0) * stride0 + inside(j, extent1, 1) * stride1;
        return row + last(inside(k, extent2, 2), stride2);
    }

    private long locate(long i, long j, long k, long l) {
        checkRank(4);
        if (TERMS) {
            return term(term0, i, 0) + term(term1, j, 1) + term(term2, k, 2) + term(term3, l, 3);
        }
        long plane = origin + inside(i, extent0, 0) * stride0 + inside(j, extent1, 1) * stride1;
        return plane + inside(k, extent2, 2) * stride2 + last(inside(l, extent3, 3), stride3);
    }

    private long locate(long[] position) {
        checkRank(position.length);
        long at = origin;
        for (int axis = 0; axis < position.length; axis++) {
            at += TERMS
                    ? term(terms[axis], position[axis], axis)
                    : inside(position[axis], extents[axis], axis) * strides[axis];
        }
        return at;
    }

    /** It calls nothing on either path, since a call would make the user's loop load every field anew. */
    private long term(Term term, long index, int axis) {
        long entry = index;
        if (term.length() > 0) {
            if (Long.compareUnsigned(index - term.start(), term.length()) < 0) {
                return term.origin() + index * term.stride();
            }
            entry = index < term.start() ? index : index - term.length();
        }
        long[] table = term.table();
        try {
            return table[(int) Objects.checkIndex(entry, table.length)];
        } catch (IndexOutOfBoundsException _) {
            throw outside(index, axis);
        }
    }

    /** The JIT makes a loop for each case. With a constant stride, it takes the segment's own check out of that loop. */
    private static long last(long index, long stride) {
        return stride == UNIT ? index * UNIT : index * stride;
    }

    private void checkRank(int given) {
        if (given != rank) {
            throw new IllegalArgumentException(name() + "the position has rank " + given + ", not " + rank);
        }
    }

    /** The JIT knows {@code checkIndex}, and takes it out of a loop as it does an array's check. */
    private long inside(long index, long extent, int axis) {
        try {
            return Objects.checkIndex(index, extent);
        } catch (IndexOutOfBoundsException _) {
            throw outside(index, axis);
        }
    }

    private IndexOutOfBoundsException outside(long index, int axis) {
        return new IndexOutOfBoundsException(
                name() + "index " + index + " is outside axis " + axis + " of extent " + extents[axis]);
    }

    private String name() {
        return "access " + TYPE + map.shape() + ": ";
    }

    /** The byte offset behind what was located. That of a masked position is negative. */
    private long offsetOf(long at) {
        return STRIDED || TERMS ? at : map.elementAt(at) * KEY.unit();
    }

    private long load(long at, DType as) {
        long offset = offsetOf(at);
        MemorySegment exact = KEY.segment().cast(segment);
        long bits;
        if (!STRIDED && offset < 0) {
            // The JIT inlines little on a rare path, so with terms this one calls nothing.
            bits = TERMS ? fill : ordered(Numbers.bitsOf(map.fillAt(at), TYPE));
        } else {
            bits = switch (WIDTH) {
                case 1 -> (byte) CELL.get(exact, offset);
                case 2 -> (short) CELL.get(exact, offset);
                case 4 -> MAPPED ? Bits.fromFile((int) CELL.get(exact, offset), exact) : (int) CELL.get(exact, offset);
                default -> (long) CELL.get(exact, offset);
            };
        }
        return Conversions.convert(ordered(bits), TYPE, as);
    }

    private IllegalArgumentException misfit(long bits, DType from) {
        return new IllegalArgumentException(name() + Numbers.misfit(bits, from, TYPE));
    }

    private void store(long at, long bits, DType from) {
        if (!Numbers.fits(bits, from, TYPE, WIDTH)) {
            throw misfit(bits, from);
        }
        long offset = offsetOf(at);
        if (!STRIDED && offset < 0) {
            return;
        }
        MemorySegment exact = KEY.segment().cast(segment);
        long stored = ordered(Conversions.convert(bits, from, TYPE));
        switch (WIDTH) {
            case 1 -> CELL.set(exact, offset, (byte) stored);
            case 2 -> CELL.set(exact, offset, (short) stored);
            case 4 -> CELL.set(exact, offset, (int) stored);
            default -> CELL.set(exact, offset, stored);
        }
    }

    private static long ordered(long bits) {
        return KEY.format().swapped() ? Bits.swap(bits, WIDTH) : bits;
    }

    @Override
    public String toString() {
        return "accessor of " + TYPE + map.shape();
    }
}
