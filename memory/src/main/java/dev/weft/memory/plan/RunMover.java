package dev.weft.memory.plan;

import dev.weft.memory.kernel.SegmentKinds;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies and fills runs of any length by the JVM's own routines, which need no kernel and no warm-up. On a short run,
 * those for segments take twice as long as those for arrays, so arrays get theirs. Offsets and lengths count bytes.
 */
public final class RunMover {
    private final MemorySegment source;
    private final MemorySegment target;

    /** The target's array, if its entries are the elements. */
    private final @Nullable Object out;

    /** The source's array, if that holds for it too, and the two are of one type. */
    private final @Nullable Object in;

    private final int shift;
    private final long sourceStart;
    private final long targetStart;

    /** For a target whose elements have this width. */
    public RunMover(MemorySegment source, MemorySegment target, int width) {
        this.source = source;
        this.target = target;
        this.shift = Integer.numberOfTrailingZeros(width);
        this.sourceStart = source.address();
        this.targetStart = target.address();
        this.out = arrayOf(target, width);
        this.in = out != null && source.getClass() == target.getClass() ? arrayOf(source, width) : null;
    }

    private static @Nullable Object arrayOf(MemorySegment segment, int width) {
        Object array = segment.heapBase().orElse(null);
        int entry = array instanceof int[] || array instanceof float[]
                ? Integer.BYTES
                : array instanceof long[] || array instanceof double[]
                        ? Long.BYTES
                        : array instanceof byte[] ? 1 : array instanceof short[] ? Short.BYTES : 0;
        return entry == width && (segment.address() & (width - 1)) == 0 ? array : null;
    }

    public void copy(long from, long to, long byteSize) {
        if (in != null && out != null) {
            copyEntries(in, (int) ((sourceStart + from) >> shift), out, (int) ((targetStart + to) >> shift), (int)
                    (byteSize >> shift));
        } else if (source.getClass() == SegmentKinds.NATIVE && target.getClass() == SegmentKinds.NATIVE) {
            // The JIT now knows the classes, whatever other kinds have passed through the JDK's code.
            MemorySegment.copy(SegmentKinds.NATIVE.cast(source), from, SegmentKinds.NATIVE.cast(target), to, byteSize);
        } else {
            MemorySegment.copy(source, from, target, to, byteSize);
        }
    }

    /** Copies runs that lie so many bytes apart. */
    void copyRows(long from, long sourceStep, long to, long targetStep, int rows, long byteSize) {
        // In local variables, which the JIT need not read again after each call.
        Object read = in;
        Object written = out;
        if (read == null || written == null) {
            for (int row = 0; row < rows; row++) {
                copy(from + row * sourceStep, to + row * targetStep, byteSize);
            }
            return;
        }
        int first = (int) ((sourceStart + from) >> shift);
        int firstWritten = (int) ((targetStart + to) >> shift);
        int readStep = (int) (sourceStep >> shift);
        int writtenStep = (int) (targetStep >> shift);
        int count = (int) (byteSize >> shift);
        for (int row = 0; row < rows; row++) {
            copyEntries(read, first + row * readStep, written, firstWritten + row * writtenStep, count);
        }
    }

    /** The JIT calls the routine for a type only where it knows the type. */
    private static void copyEntries(Object source, int from, Object target, int to, int count) {
        if (target instanceof int[] ints) {
            System.arraycopy((int[]) source, from, ints, to, count);
        } else if (target instanceof byte[] bytes) {
            System.arraycopy((byte[]) source, from, bytes, to, count);
        } else if (target instanceof float[] floats) {
            System.arraycopy((float[]) source, from, floats, to, count);
        } else if (target instanceof long[] longs) {
            System.arraycopy((long[]) source, from, longs, to, count);
        } else {
            System.arraycopy(source, from, target, to, count);
        }
    }

    public void fill(FillPattern pattern, long to, long byteSize) {
        if (byteSize == 0) {
            return;
        }
        int first = (int) ((targetStart + to) >> shift);
        int end = first + (int) (byteSize >> shift);
        if (out instanceof int[] ints) {
            Arrays.fill(ints, first, end, (int) pattern.stored());
        } else if (out instanceof long[] longs) {
            Arrays.fill(longs, first, end, pattern.stored());
        } else if (out instanceof float[] floats) {
            Arrays.fill(floats, first, end, Float.intBitsToFloat((int) pattern.stored()));
        } else if (out instanceof byte[] bytes) {
            Arrays.fill(bytes, first, end, (byte) pattern.stored());
        } else {
            pattern.write(target, to, byteSize);
        }
    }
}
