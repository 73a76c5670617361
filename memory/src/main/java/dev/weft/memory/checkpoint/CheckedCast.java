package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.checkpoint.ShardReader.BandConsumer;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The cast of one shard. It refuses a value that overflows, and a tensor of which much would round to zero. */
final class CheckedCast {
    /** The share of a tensor's summed magnitudes that may round to zero. A few tiny values are normal in any model. */
    private static final double MOST_LOST = 0.25;

    /** A band of 16-bit weights, the commonest, is one batch. */
    private static final int BATCH = ShardReader.BAND_BYTES / Short.BYTES;

    @FunctionalInterface
    private interface BatchConsumer {
        void accept(Tensor before, Tensor after) throws IOException;
    }

    private final ShardReader reader;
    private final StoredTensor source;
    private final DType from;
    private final DType to;
    private double total;
    private double lost;

    CheckedCast(ShardReader reader, StoredTensor source, DType to) {
        this.reader = reader;
        this.source = source;
        this.from = source.weight().dtype();
        this.to = to;
    }

    /** Reads a rank's shard in the new type. */
    void read(Weight target, int rank, BandConsumer consumer) throws IOException {
        FloatCensus census = new FloatCensus(to);
        castInBatches(target, rank, (_, after) -> {
            MemorySegment bytes = after.segment().asSlice(0, after.shape().size() * to.byteSize());
            census.add(bytes);
            consumer.accept(bytes);
        });
        // A wider type holds every value. And since the smallest values are lost first, few zeros mean little loss.
        if (to.byteSize() > from.byteSize() || (census.areAllFinite() && census.shareOfZeros() <= MOST_LOST)) {
            return;
        }
        // A shard may be all padding, so the whole tensor decides. If that loses much, so does one of its shards.
        if (losesMuch(target, rank) && losesMuch(Weight.unsplit(target.whole()), 0)) {
            throw refusal("its values are so small that much of it would become 0");
        }
    }

    private void castInBatches(Weight target, int rank, BatchConsumer consumer) throws IOException {
        Shape shard = target.shapeAt(rank);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(Math.min(shard.size(), BATCH) * to.byteSize(), Long.BYTES);
            reader.read(source.partsOf(target, rank), shard, band -> {
                long count = band.byteSize() / from.byteSize();
                for (long start = 0; start < count; start += BATCH) {
                    Shape batch = Shape.of(Math.min(BATCH, count - start));
                    Tensor before = ShardReader.stored(band.asSlice(start * from.byteSize()), from, batch);
                    Tensor after = ShardReader.stored(buffer, to, batch);
                    before.castTo(after);
                    consumer.accept(before, after);
                }
            });
        }
    }

    /** Reads the shard again, and compares each value with its cast. Refuses one that overflows. */
    private boolean losesMuch(Weight target, int rank) throws IOException {
        total = 0;
        lost = 0;
        castInBatches(target, rank, (before, after) -> compare(before.toDoubleArray(), after.toDoubleArray()));
        return lost > MOST_LOST * total;
    }

    private void compare(double[] before, double[] after) throws BadTensorException {
        for (int k = 0; k < before.length; k++) {
            if (Double.isFinite(after[k])) {
                total += Math.abs(before[k]);
                lost += after[k] == 0 ? Math.abs(before[k]) : 0;
            } else if (before[k] != after[k] && !Double.isNaN(before[k])) {
                throw refusal("its value " + before[k] + " would become " + after[k]);
            }
        }
    }

    private BadTensorException refusal(String cause) {
        return new BadTensorException(
                source.shard(0).file(), source.weight().name(), "cannot be cast to " + to + ": " + cause);
    }
}
