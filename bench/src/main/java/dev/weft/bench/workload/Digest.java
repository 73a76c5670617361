package dev.weft.bench.workload;

import dev.weft.memory.DType;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * What tells whether a peer's result is Weft's, small enough to send between processes. {@code peers.py} makes the same.
 *
 * @param sample elements of a computed result, whose floats differ a little between libraries; otherwise empty
 */
public record Digest(long crc32, List<Double> sample) {
    private static final int SAMPLE = 4096;

    /** A peer may keep a running total in float32, or round each operation to 16 bits. */
    private static final double PEERS_ERROR = 0.01;

    public static Digest of(Workload workload, MemorySegment result) {
        if (!workload.op().computes()) {
            return new Digest(Job.crc32(result), List.of());
        }
        long size = result.byteSize() / workload.to().byteSize();
        LongStream indices = size <= SAMPLE
                ? LongStream.range(0, size)
                : new SplittableRandom(0).longs(SAMPLE).map(noise -> Long.remainderUnsigned(noise, size));
        Plain elements = Plain.stored(result, workload.to(), Shape.of(size));
        return new Digest(Job.crc32(result), indices.mapToObj(elements::realAt).toList());
    }

    /** Whether a peer's result is right, if this one is. */
    public boolean accepts(Digest peer, Workload workload) {
        if (sample.isEmpty() || sample.size() != peer.sample.size()) {
            return equals(peer);
        }
        return tolerance(workload).firstMiss(values(), peer.values()).isEmpty();
    }

    private static Tolerance tolerance(Workload workload) {
        if (workload.op() == Op.PREPROCESS) {
            return Preprocessing.within(2); // Each side may be a level off.
        }
        // A position or a count has not been rounded.
        return workload.to() == DType.INT64 ? Tolerance.NONE : Tolerance.of(workload.to(), PEERS_ERROR);
    }

    private double[] values() {
        return sample.stream().mapToDouble(Double::doubleValue).toArray();
    }
}
