package dev.weft.bench.workload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.views.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Compares one call's result with the plain evaluation, an element at a time. A large result is sampled: both its ends,
 * and seeded positions between. What is expected is worked out before the call, so that the check adds little to a
 * fixed warm-up.
 */
final class Checks {
    private static final int SAMPLE = 1 << 16;
    private static final long MASKED = -1;

    private Checks() {}

    static void gather(Runnable call, Tensor source, Layout layout, Tensor output) {
        Format in = Format.of(source.dtype(), source.order());
        Format out = Format.of(output.dtype(), output.order());
        long[] indices = sample(layout.shape().size(), SAMPLE);
        MemorySegment fill = MemorySegment.ofArray(new long[2]);
        MemorySegment expected = MemorySegment.ofArray(new long[2 * indices.length]);
        for (int k = 0; k < indices.length; k++) {
            long element = elementAt(layout, indices[k]);
            long offset = (long) k * out.width();
            if (element == MASKED) {
                Numbers.store(layout.fillAt(position(layout, indices[k])), in, fill, 0);
                Conversions.convert(in, fill, 0, out, expected, offset);
            } else {
                Conversions.convert(in, source.segment(), element * in.width(), out, expected, offset);
            }
        }
        call.run();
        for (int k = 0; k < indices.length; k++) {
            expect(expected, k, output, indices[k]);
        }
    }

    static void scatter(Runnable call, Tensor values, Tensor target, Layout layout, boolean mayRepeat) {
        Map<Long, Long> lastWriter = new HashMap<>();
        for (long index : sample(layout.shape().size(), SAMPLE)) {
            lastWriter.put(elementAt(layout, index), index);
        }
        for (long index = 0; mayRepeat && index < layout.shape().size(); index++) {
            lastWriter.replace(elementAt(layout, index), index);
        }
        lastWriter.remove(MASKED);
        call.run();
        lastWriter.forEach((element, index) -> expect(values.segment(), index, target, element));
    }

    /** Any index may reach an element, so this samples whole lines along the axis. */
    static void add(Runnable call, Tensor values, Tensor target, int axis, long[] indices) {
        DType dtype = target.dtype();
        int width = dtype.byteSize();
        long extent = target.shape().extent(axis);
        long inner = Arrays.stream(target.shape().toArray()).skip(axis + 1).reduce(1, Math::multiplyExact);
        long[] lines =
                sample(target.shape().size() / Math.max(extent, 1), Math.max(4, 16 * SAMPLE / (indices.length + 1)));
        MemorySegment expected =
                MemorySegment.ofArray(new long[Math.toIntExact(lines.length * extent * width / 8 + 1)]);
        DType real = Conversions.partOf(dtype);
        DType summed = Conversions.isNarrowFloat(real) ? DType.FLOAT32 : real;
        long[] sums = new long[Math.toIntExact(extent)];
        for (int k = 0; k < lines.length; k++) {
            for (int row = 0; row < extent; row++) {
                sums[row] = load(target, along(lines[k], row, extent, inner), summed);
            }
            for (int index = 0; index < indices.length; index++) {
                int row = (int) indices[index];
                sums[row] = sum(sums[row], load(values, along(lines[k], index, indices.length, inner), summed), summed);
            }
            for (int row = 0; row < extent; row++) {
                Bits.store(
                        expected,
                        (k * extent + row) * width,
                        real.byteSize(),
                        Conversions.convert(sums[row], summed, real));
            }
        }
        call.run();
        for (int k = 0; k < lines.length; k++) {
            for (long row = 0; row < extent; row++) {
                expect(expected, k * extent + row, target, along(lines[k], row, extent, inner));
            }
        }
    }

    static void select(long count, Tensor source, Tensor mask, Tensor output) {
        long set = 0;
        for (long index = 0; index < source.shape().size(); index++) {
            if (mask.segment().get(JAVA_BYTE, index) != 0) {
                expect(source.segment(), index, output, set++);
            }
        }
        if (set != count) {
            throw new IllegalStateException("wrong result: " + count + " elements were selected, not " + set);
        }
    }

    private static long along(long line, long row, long extent, long inner) {
        return (line / inner * extent + row) * inner + line % inner;
    }

    /** Adds in 64 bits and rounds back. A workload's imaginary parts are all 0. */
    private static long load(Tensor dense, long element, DType as) {
        DType real = Conversions.partOf(dense.dtype());
        return Conversions.convert(
                Bits.load(dense.segment(), element * dense.dtype().byteSize(), real.byteSize()), real, as);
    }

    private static long sum(long one, long other, DType dtype) {
        DType wide = Conversions.isFloat(dtype) ? DType.FLOAT64 : DType.INT64;
        long a = Conversions.convert(one, dtype, wide);
        long b = Conversions.convert(other, dtype, wide);
        long sum = wide == DType.INT64
                ? a + b
                : Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b));
        return Conversions.convert(sum, wide, dtype);
    }

    private static long[] sample(long size, int most) {
        if (size <= most) {
            return LongStream.range(0, size).toArray();
        }
        LongStream ends = LongStream.range(0, most / 4).flatMap(k -> LongStream.of(k, size - 1 - k));
        return LongStream.concat(ends, new SplittableRandom(1).longs(most / 2, 0, size))
                .toArray();
    }

    private static long elementAt(Layout layout, long index) {
        long[] source = new long[1];
        return layout.toSourceChecked(position(layout, index), source) ? source[0] : MASKED;
    }

    private static long[] position(Layout layout, long index) {
        long[] position = layout.shape().toArray();
        long rest = index;
        for (int axis = position.length - 1; axis >= 0; axis--) {
            long extent = position[axis];
            position[axis] = rest % extent;
            rest /= extent;
        }
        return position;
    }

    private static void expect(MemorySegment expected, long at, Tensor actual, long index) {
        long width = actual.dtype().byteSize();
        long start = index * width;
        if (MemorySegment.mismatch(expected, at * width, (at + 1) * width, actual.segment(), start, start + width)
                >= 0) {
            throw new IllegalStateException("wrong result: element " + index + " of " + actual.describe()
                    + " differs from the plain evaluation");
        }
    }
}
