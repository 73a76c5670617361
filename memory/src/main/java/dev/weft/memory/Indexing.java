package dev.weft.memory;

import dev.weft.memory.element.Bits;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Gathers and scatters by indices and masks. */
public final class Indexing {
    private Indexing() {}

    /** Takes on the calling thread. */
    public static void take(Tensor source, int axis, Tensor indices, Tensor target) {
        take(source, axis, indices, target, Threads.one());
    }

    /** Copies the positions of an axis that indices of rank 1 name. */
    public static void take(Tensor source, int axis, Tensor indices, Tensor target, Threads threads) {
        source.take(axis, longs(indices)).copyTo(target, threads);
    }

    /** Puts on the calling thread. */
    public static void put(Tensor target, int axis, Tensor indices, Tensor values) {
        put(target, axis, indices, values, Threads.one());
    }

    /** Writes to the positions of an axis that indices of rank 1 name. */
    public static void put(Tensor target, int axis, Tensor indices, Tensor values, Threads threads) {
        Tensor rows = target.take(axis, longs(indices));
        values.broadcast(rows.shape()).copyTo(rows, threads);
    }

    /** Adds on the calling thread. */
    public static void add(Tensor target, int axis, Tensor indices, Tensor values) {
        add(target, axis, indices, values, Threads.one());
    }

    /** Adds float32 values to the positions of an axis that indices of rank 1 name. */
    public static void add(Tensor target, int axis, Tensor indices, Tensor values, Threads threads) {
        if (target.dtype() != DType.FLOAT32) {
            throw new IllegalArgumentException("add to " + target.describe() + ": only float32 can be added");
        }
        var rows = dev.weft.views.index.IndexMap.of(target.take(axis, longs(indices)).layout());
        MemorySegment terms = dense(values.broadcast(rows.shape()));
        var floats = ValueLayout.JAVA_FLOAT_UNALIGNED;
        for (long k = 0; k < rows.shape().size(); k++) {
            long at = rows.elementAt(k);
            target.segment().setAtIndex(floats, at, target.segment().getAtIndex(floats, at) + terms.getAtIndex(floats, k));
        }
    }

    /** Selects on the calling thread. */
    public static long select(Tensor source, Tensor mask, Tensor target) {
        return select(source, mask, target, Threads.one());
    }

    /** Copies the elements whose mask is set to the start of the target, and returns their number. */
    public static long select(Tensor source, Tensor mask, Tensor target, Threads threads) {
        MemorySegment bytes = dense(mask);
        long[] set = java.util.stream.LongStream.range(0, bytes.byteSize())
                .filter(k -> Bits.load(bytes, k, 1) != 0)
                .toArray();
        source.reshape(-1).take(0, set).copyTo(target.slice(Slice.until(set.length)), threads);
        return set.length;
    }

    private static long[] longs(Tensor indices) {
        MemorySegment bytes = dense(indices);
        int width = indices.dtype().byteSize();
        long[] longs = new long[Math.toIntExact(indices.shape().size())];
        java.util.Arrays.setAll(longs, k -> Bits.load(bytes, (long) k * width, width));
        return longs;
    }

    private static MemorySegment dense(Tensor tensor) {
        Tensor copy = Tensor.allocate(Arena.ofAuto(), tensor.dtype(), tensor.shape());
        tensor.copyTo(copy);
        return copy.segment();
    }
}
