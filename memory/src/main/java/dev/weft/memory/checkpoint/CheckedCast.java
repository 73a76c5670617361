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

    /** So many elements fit a band in every type. */
    private static final int BATCH = ShardReader.BAND_BYTES / Double.BYTES;

    private final StoredTensor source;
    private final DType from;
    private final DType to;
    private final MemorySegment cast;
    private final double[] before;
    private final double[] after;
    private double total;
    private double lost;

    private CheckedCast(StoredTensor source, DType to, Arena arena) {
        this.source = source;
        this.from = source.weight().dtype();
        this.to = to;
        int batch = Math.clamp(source.weight().shape().size(), 1, BATCH);
        this.cast = arena.allocate((long) batch * to.byteSize(), Long.BYTES);
        this.before = new double[batch];
        this.after = new double[batch];
    }

    /** Reads a rank's shard in the target's type. */
    static void read(ShardReader reader, StoredTensor source, Weight target, int rank, BandConsumer consumer)
            throws IOException {
        // A shard may be all padding, so the whole tensor decides. If that loses much, so does one of its shards.
        if (losesMuch(reader, source, target, rank, consumer)
                && losesMuch(reader, source, Weight.unsplit(target.whole()), 0, _ -> {})) {
            throw refusal(source, target.dtype(), "its values are so small that much of it would become 0");
        }
    }

    private static boolean losesMuch(
            ShardReader reader, StoredTensor source, Weight target, int rank, BandConsumer consumer)
            throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            CheckedCast cast = new CheckedCast(source, target.dtype(), arena);
            reader.read(source.partsOf(target, rank), target.shapeAt(rank), band -> cast.convert(band, consumer));
            return cast.lost > MOST_LOST * cast.total;
        }
    }

    private void convert(MemorySegment band, BandConsumer consumer) throws IOException {
        long count = band.byteSize() / from.byteSize();
        for (long start = 0; start < count; start += before.length) {
            Shape batch = Shape.of(Math.min(before.length, count - start));
            Tensor input = ShardReader.stored(band.asSlice(start * from.byteSize()), from, batch);
            Tensor output = ShardReader.stored(cast, to, batch);
            input.castTo(output);
            // Each of the floating-point types holds all values of the narrower ones.
            if (to.byteSize() <= from.byteSize()) {
                input.castTo(Tensor.wrap(MemorySegment.ofArray(before), DType.FLOAT64, batch));
                output.castTo(Tensor.wrap(MemorySegment.ofArray(after), DType.FLOAT64, batch));
                compare((int) batch.size());
            }
            consumer.accept(cast.asSlice(0, batch.size() * to.byteSize()));
        }
    }

    private void compare(int count) throws BadTensorException {
        double sum = 0;
        for (int k = 0; k < count; k++) {
            if (Double.isFinite(after[k])) {
                sum += Math.abs(before[k]);
                if (after[k] == 0) {
                    lost += Math.abs(before[k]);
                }
            } else if (before[k] != after[k] && !Double.isNaN(before[k])) {
                throw refusal(source, to, "its value " + before[k] + " would become " + after[k]);
            }
        }
        total += sum;
    }

    private static BadTensorException refusal(StoredTensor source, DType to, String cause) {
        return new BadTensorException(
                source.shard(0).file(), source.weight().name(), "cannot be cast to " + to + ": " + cause);
    }
}
