package dev.weft.memory;

import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Batch;
import dev.weft.memory.operation.SampleRanges;
import java.util.Arrays;
import java.util.Objects;

/**
 * A copy of many samples at once, with an offset and a length for each. It pads sequences into a batch, packs them back,
 * and cuts a different crop out of each picture. It is immutable, and holds no tensor.
 *
 * {@snippet :
 * BatchCopy sequences = BatchCopy.along(0, new long[] {0, 5, 7}, new long[] {5, 2, 4});
 * sequences.toBatch(tokens, batch, -1);     // int32[11] to int32[3, 8], padded with -1
 * sequences.fromBatch(batch, tokens);
 * }
 *
 * <p>Sample {@code k} of the batch is {@code batch.select(0, k)}, and an axis that is given here is one of a sample. A
 * negative one counts from the last. In the batch, each sample starts at index 0. In the other tensor it starts at its
 * offset:
 *
 * <ul>
 *   <li>If that has the rank of a sample, all samples lie in it, as packed sequences or the crops of one picture do.
 *   <li>If it has the rank of the batch, sample {@code k} lies in its {@code select(0, k)}.
 * </ul>
 *
 * <p>The axes with no offsets are copied whole, so their extents must agree. Both tensors may be any views, in either
 * byte order. If their element types differ, the copy is a {@linkplain Tensor#castTo(Tensor, Threads) cast}. If they
 * overlap, the result is as if all of the source was read first.
 *
 * <p>Nothing is written if a call is refused. It throws {@link IndexOutOfBoundsException} if a sample reaches past either
 * tensor, and {@link IllegalArgumentException} if the shapes, the axes or the fill do not fit, or where a {@linkplain
 * Tensor#castTo(Tensor, Threads) cast} would.
 */
public final class BatchCopy {
    private final SampleRanges[] ranges;

    private BatchCopy(SampleRanges... ranges) {
        this.ranges = ranges;
    }

    /**
     * Returns the copy in which sample {@code k} has {@code lengths[k]} indices of an axis, from {@code offsets[k]} on.
     * The arrays are copied.
     *
     * @throws IllegalArgumentException if the arrays differ in length
     * @throws IndexOutOfBoundsException if an offset or a length is negative
     */
    public static BatchCopy along(int axis, long[] offsets, long[] lengths) {
        return new BatchCopy(new SampleRanges(axis, offsets.clone(), lengths.clone()));
    }

    /** Returns the copy {@linkplain #along(int, long[], long[]) along an axis} in which all samples have one length. */
    public static BatchCopy along(int axis, long[] offsets, long length) {
        long[] lengths = new long[offsets.length];
        Arrays.fill(lengths, length);
        return new BatchCopy(new SampleRanges(axis, offsets.clone(), lengths));
    }

    /** Returns the copy {@linkplain #along(int, long[], long[]) along an axis} whose samples lie end to end from index 0. */
    public static BatchCopy packed(int axis, long[] lengths) {
        return new BatchCopy(SampleRanges.endToEnd(axis, lengths.clone()));
    }

    /**
     * Returns this copy with offsets and lengths {@linkplain #along(int, long[], long[]) along a further axis}.
     *
     * @throws IllegalArgumentException if they are for another number of samples
     */
    public BatchCopy andAlong(int axis, long[] offsets, long[] lengths) {
        return and(along(axis, offsets, lengths));
    }

    /** Returns this copy with offsets {@linkplain #andAlong(int, long[], long[]) along a further axis}, and one length. */
    public BatchCopy andAlong(int axis, long[] offsets, long length) {
        return and(along(axis, offsets, length));
    }

    private BatchCopy and(BatchCopy further) {
        SampleRanges added = further.ranges[0];
        if (added.count() != ranges[0].count()) {
            throw new IllegalArgumentException("batch copy along axis " + added.axis() + ": there are " + added.count()
                    + " samples, and " + ranges[0].count() + " along axis " + ranges[0].axis());
        }
        SampleRanges[] all = Arrays.copyOf(ranges, ranges.length + 1);
        all[ranges.length] = added;
        return new BatchCopy(all);
    }

    /** {@linkplain #toBatch(Source, Tensor, Number, Threads) Copies into a batch} with a fill of 0, on the calling thread. */
    public void toBatch(Source source, Tensor batch) {
        toBatch(source, batch, 0);
    }

    /** {@linkplain #toBatch(Source, Tensor, Number, Threads) Copies into a batch} on the calling thread. */
    public void toBatch(Source source, Tensor batch, Number fill) {
        toBatch(source, batch, fill, Threads.one());
    }

    /**
     * Copies each sample from its offset in the source to its place in the batch, and sets all the rest of the batch to
     * {@code fill}, which must fit the batch's element type.
     */
    public void toBatch(Source source, Tensor batch, Number fill, Threads threads) {
        Batch.filling(ranges, source.expression(), batch.operand(), Objects.requireNonNull(fill, "fill"))
                .run(Objects.requireNonNull(threads, "threads"), Settings.current());
    }

    /** {@linkplain #fromBatch(Source, Tensor, Threads) Copies out of a batch} on the calling thread. */
    public void fromBatch(Source batch, Tensor target) {
        fromBatch(batch, target, Threads.one());
    }

    /**
     * Copies each sample from the batch, without its padding, to its offset in the target. The rest of the target stays as
     * it is. Where samples overlap there, the last wins.
     */
    public void fromBatch(Source batch, Tensor target, Threads threads) {
        Batch.emptying(ranges, batch.expression(), target.operand())
                .run(Objects.requireNonNull(threads, "threads"), Settings.current());
    }
}
