package dev.weft.bench.workload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.views.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/**
 * Compares one call's result with the plain evaluation, an element at a time. A large result is sampled: both its ends,
 * and seeded positions between. What is expected is worked out before the call, so that the check adds little to a
 * fixed warm-up. A user's layout may be wrong at any one position, so its result is compared whole.
 */
final class Checks {
    private static final int SAMPLE = 1 << 16;
    private static final double FLOAT_ERROR = 1e-5;
    static final long MASKED = -1;

    private Checks() {}

    static void gather(Runnable call, Tensor source, Layout layout, Tensor output) {
        long[] indices = sample(layout.shape().size(), SAMPLE);
        MemorySegment expected = gathered(source, layout, output, indices);
        call.run();
        expect(expected, output, indices);
    }

    static void wholeGather(Runnable call, Tensor source, Layout layout, Tensor output) {
        call.run();
        long size = layout.shape().size();
        for (long start = 0; start < size; start += SAMPLE) {
            long[] indices =
                    LongStream.range(start, Math.min(start + SAMPLE, size)).toArray();
            expect(gathered(source, layout, output, indices), output, indices);
        }
    }

    /** What these elements of the output must hold. */
    private static MemorySegment gathered(Tensor source, Layout layout, Tensor output, long[] indices) {
        Format in = Format.of(source.dtype(), source.order());
        Format out = Format.of(output.dtype(), output.order());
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
        return expected;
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

    /** Also sees a write to an element that no position maps to. */
    static void wholeScatter(Runnable call, Tensor values, Tensor target, Layout layout) {
        long width = target.dtype().byteSize();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment expected = arena.allocate(target.segment().byteSize()).copyFrom(target.segment());
            for (long index = 0; index < layout.shape().size(); index++) {
                long element = elementAt(layout, index);
                if (element != MASKED) {
                    MemorySegment.copy(values.segment(), index * width, expected, element * width, width);
                }
            }
            call.run();
            long first = expected.mismatch(target.segment());
            if (first >= 0) {
                expect(expected, first / width, target, first / width);
            }
        }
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

    static void compute(Runnable call, Plain plain, long elementsEach, Tensor output) {
        Tolerance tolerance = plain.inexact() ? Tolerance.of(output.dtype(), FLOAT_ERROR) : Tolerance.NONE;
        near(call, plain, elementsEach, output, tolerance);
    }

    /** Compares the bits of float32 elements. */
    static void floats(Runnable call, LongToDoubleFunction plain, Tensor output) {
        long[] indices = sample(output.size(), SAMPLE);
        float[] expected = new float[indices.length];
        for (int k = 0; k < indices.length; k++) {
            expected[k] = (float) plain.applyAsDouble(indices[k]);
        }
        call.run();
        expect(MemorySegment.ofArray(expected), output, indices);
    }

    /** Each result takes so many elements, which for a reduction leaves time for fewer results. */
    static void near(Runnable call, Plain plain, long elementsEach, Tensor output, Tolerance tolerance) {
        long[] indices = sample(output.size(), Math.clamp(4L * SAMPLE / Math.max(elementsEach, 1), 4, SAMPLE));
        double[] expected = Arrays.stream(indices).mapToDouble(plain::realAt).toArray();
        call.run();
        Plain stored = Plain.stored(output.segment(), output.dtype(), output.shape());
        double[] actual = Arrays.stream(indices).mapToDouble(stored::realAt).toArray();
        tolerance.firstMiss(expected, actual).ifPresent(k -> {
            throw new IllegalStateException("wrong result: element " + indices[k] + " of " + output.describe() + " is "
                    + actual[k] + ", and the plain evaluation gives " + expected[k]);
        });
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

    static long elementAt(Layout layout, long index) {
        long[] source = new long[1];
        return layout.toSourceChecked(position(layout, index), source) ? source[0] : MASKED;
    }

    static long[] position(Layout layout, long index) {
        long[] position = layout.shape().toArray();
        long rest = index;
        for (int axis = position.length - 1; axis >= 0; axis--) {
            long extent = position[axis];
            position[axis] = rest % extent;
            rest /= extent;
        }
        return position;
    }

    private static void expect(MemorySegment expected, Tensor actual, long[] indices) {
        for (int k = 0; k < indices.length; k++) {
            expect(expected, k, actual, indices[k]);
        }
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
