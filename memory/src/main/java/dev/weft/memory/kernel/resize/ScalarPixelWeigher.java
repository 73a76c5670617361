package dev.weft.memory.kernel.resize;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The pixel weigher without the Vector API, for one thread. Like {@link ScalarWeigher}, it works on arrays. */
public final class ScalarPixelWeigher implements PixelWeigher {
    private static final int PIXEL_BYTES = CHANNELS * Float.BYTES;

    private int[] entries = {};
    private float[] row = {};
    private float[] sums = {};

    @Override
    public void run(
            MemorySegment source,
            long from,
            long step,
            long sourceRow,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStep,
            long targetRow,
            int rows) {
        int entrySize = (int) (taps.entryBytes() / Integer.BYTES);
        int start = taps.start(first);
        int last = taps.end(first + count - 1) - 1;
        int lowest = step < 0 ? last : start;
        int pitch = (int) (step / Float.BYTES);
        int length = Math.abs(pitch) * (last - start) + CHANNELS;
        entries = entries.length < count * entrySize ? new int[count * entrySize] : entries;
        row = row.length < length ? new float[length] : row;
        sums = sums.length < count * CHANNELS ? new float[count * CHANNELS] : sums;
        MemorySegment.copy(taps.table(), JAVA_INT_UNALIGNED, first * taps.entryBytes(), entries, 0, count * entrySize);
        int together = targetStep == PIXEL_BYTES ? count : 1;
        for (int k = 0; k < rows; k++) {
            MemorySegment.copy(source, JAVA_FLOAT_UNALIGNED, from + k * sourceRow + lowest * step, row, 0, length);
            weigh(entries, entrySize, count, row, lowest, pitch, sums);
            for (int pixel = 0; pixel < count; pixel += together) {
                long write = to + k * targetRow + pixel * targetStep;
                MemorySegment.copy(sums, pixel * CHANNELS, target, JAVA_FLOAT_UNALIGNED, write, together * CHANNELS);
            }
        }
    }

    /** The row starts with the pixel {@code lowest}. */
    private static void weigh(
            int[] entries, int entrySize, int count, float[] row, int lowest, int pitch, float[] sums) {
        for (int pixel = 0; pixel < count; pixel++) {
            int read = (entries[pixel * entrySize] - lowest) * pitch;
            int at = pixel * entrySize + Taps.WEIGHTS_AT / Integer.BYTES;
            int end = at + entries[pixel * entrySize + 1];
            // Adding to -0.0 changes nothing.
            float a = -0f;
            float b = a;
            float c = a;
            float d = a;
            for (; at != end; at++, read += pitch) {
                float weight = Float.intBitsToFloat(entries[at]);
                a += row[read] * weight;
                b += row[read + 1] * weight;
                c += row[read + 2] * weight;
                d += row[read + 3] * weight;
            }
            sums[CHANNELS * pixel] = a;
            sums[CHANNELS * pixel + 1] = b;
            sums[CHANNELS * pixel + 2] = c;
            sums[CHANNELS * pixel + 3] = d;
        }
    }
}
