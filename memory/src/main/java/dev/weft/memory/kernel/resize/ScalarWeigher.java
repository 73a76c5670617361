package dev.weft.memory.kernel.resize;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The weigher without the Vector API, for one thread. It works on arrays, whose loops the JIT compiles well from its first
 * tier on. Each tap is a pass over a part of the row.
 */
public final class ScalarWeigher implements Weigher {
    private static final int PART = 2048;

    private final DType input;
    private final byte[] bytes;
    private final float[] floats;
    private final float[] sums;
    private final double[] doubles;
    private final double[] wideSums;

    /** The input is uint8, float32 or float64. */
    public ScalarWeigher(DType input) {
        this.input = input;
        this.bytes = new byte[input == DType.UINT8 ? PART : 0];
        this.floats = new float[input == DType.FLOAT32 ? PART : 0];
        this.doubles = new double[input == DType.FLOAT64 ? PART : 0];
        this.sums = new float[PART - doubles.length];
        this.wideSums = new double[doubles.length];
    }

    @Override
    public void run(
            MemorySegment source,
            long from,
            long stride,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStride,
            int columns) {
        for (int row = 0; row < count; row++) {
            long entry = (first + row) * taps.entryBytes();
            long start = from + taps.table().get(JAVA_INT_UNALIGNED, entry) * stride;
            int weights = taps.table().get(JAVA_INT_UNALIGNED, entry + Integer.BYTES);
            for (long done = 0; done < columns; done += PART) {
                int length = (int) Math.min(PART, columns - done);
                // Adding to -0.0 changes nothing.
                Arrays.fill(sums, 0, Math.min(length, sums.length), -0f);
                Arrays.fill(wideSums, 0, Math.min(length, wideSums.length), -0d);
                for (int tap = 0; tap < weights; tap++) {
                    add(
                            source,
                            start + tap * stride + done * input.byteSize(),
                            taps.table(),
                            entry + Taps.WEIGHTS_AT,
                            tap,
                            length);
                }
                long write = to + row * targetStride;
                if (input == DType.FLOAT64) {
                    MemorySegment.copy(wideSums, 0, target, JAVA_DOUBLE_UNALIGNED, write + done * Double.BYTES, length);
                } else {
                    MemorySegment.copy(sums, 0, target, JAVA_FLOAT_UNALIGNED, write + done * Float.BYTES, length);
                }
            }
        }
    }

    private void add(MemorySegment source, long from, MemorySegment table, long weights, long tap, int length) {
        if (input == DType.UINT8) {
            MemorySegment.copy(source, JAVA_BYTE, from, bytes, 0, length);
            add(sums, bytes, table.get(JAVA_FLOAT_UNALIGNED, weights + tap * Float.BYTES), length);
        } else if (input == DType.FLOAT32) {
            MemorySegment.copy(source, JAVA_FLOAT_UNALIGNED, from, floats, 0, length);
            add(sums, floats, table.get(JAVA_FLOAT_UNALIGNED, weights + tap * Float.BYTES), length);
        } else {
            MemorySegment.copy(source, JAVA_DOUBLE_UNALIGNED, from, doubles, 0, length);
            add(wideSums, doubles, table.get(JAVA_DOUBLE_UNALIGNED, weights + tap * Double.BYTES), length);
        }
    }

    private static void add(float[] sums, byte[] row, float weight, int length) {
        for (int k = 0; k < length; k++) {
            sums[k] += (row[k] & 0xFF) * weight;
        }
    }

    private static void add(float[] sums, float[] row, float weight, int length) {
        for (int k = 0; k < length; k++) {
            sums[k] += row[k] * weight;
        }
    }

    private static void add(double[] sums, double[] row, double weight, int length) {
        for (int k = 0; k < length; k++) {
            sums[k] += row[k] * weight;
        }
    }
}
