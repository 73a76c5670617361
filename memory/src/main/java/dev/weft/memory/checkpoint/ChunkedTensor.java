package dev.weft.memory.checkpoint;

import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A tensor in chunks that each know only their own offsets, as PyTorch saves it.
 *
 * @param chunks those that are not empty, in row-major order of their offsets. Replicas follow one another.
 * @param firstChunks the same without the replicas
 */
record ChunkedTensor(Weight weight, List<ShardPart> chunks, List<ShardPart> firstChunks) implements StoredTensor {
    /** One file's share of a tensor. */
    @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
    record Chunk(Path file, long position, SafetensorsEntry entry, long[] offsets) {}

    /** Throws {@link IllegalArgumentException} unless the chunks agree in type and rank, and tile one tensor. */
    static ChunkedTensor of(List<Chunk> chunks) {
        Weight weight = Weight.unsplit(wholeOf(chunks));
        List<ShardPart> placed = chunks.stream()
                .filter(chunk -> chunk.entry.byteSize() > 0)
                .sorted(Comparator.comparing(Chunk::offsets, Arrays::compare))
                .map(chunk -> placed(chunk, weight))
                .toList();
        Set<Region> seen = new HashSet<>();
        List<ShardPart> first =
                placed.stream().filter(chunk -> seen.add(chunk.to())).toList();
        if (weight.shape().size() > 0 && !Region.tile(seen, weight.shape())) {
            throw new IllegalArgumentException("the chunks of tensor " + Quotes.quote(weight.name())
                    + " leave a gap in " + weight.shape() + " or overlap; a rank's file may be missing");
        }
        return new ChunkedTensor(weight, placed, first);
    }

    private static SafetensorsEntry wholeOf(List<Chunk> chunks) {
        SafetensorsEntry first = chunks.getFirst().entry;
        long[] extents = new long[first.shape().rank()];
        for (Chunk chunk : chunks) {
            Shape shape = chunk.entry.shape();
            if (!chunk.entry.type().equals(first.type())
                    || shape.rank() != extents.length
                    || chunk.offsets.length != extents.length
                    || IntStream.range(0, extents.length)
                            .anyMatch(axis -> chunk.offsets[axis] > Long.MAX_VALUE - shape.extent(axis))) {
                throw new IllegalArgumentException("tensor " + Quotes.quote(first.name()) + " is " + first.info()
                        + " in one file, and " + chunk.entry.info() + " at " + Arrays.toString(chunk.offsets) + " in "
                        + chunk.file.getFileName());
            }
            Arrays.setAll(extents, axis -> Math.max(extents[axis], chunk.offsets[axis] + shape.extent(axis)));
        }
        return Weight.entry(first.name(), first.type(), Shape.of(extents));
    }

    private static ShardPart placed(Chunk chunk, Weight whole) {
        Shape shape = Weight.unsplit(chunk.entry).shape();
        Shard shard = new Shard(chunk.file, chunk.position, whole.dtype(), shape, OptionalInt.empty());
        if (chunk.entry.equals(whole.whole())) {
            return ShardPart.all(shard);
        }
        if (!whole.shape().equals(whole.whole().shape())) {
            throw new IllegalArgumentException(
                    "tensor " + Quotes.quote(whole.name()) + " is split, and its elements share bytes");
        }
        return new ShardPart(shard, Region.all(shape), Region.of(chunk.offsets, shape));
    }

    @Override
    public List<ShardPart> partsOf(Weight target, int rank) {
        return target.gather(rank, firstChunks);
    }

    @Override
    public int shardCount() {
        return chunks.size();
    }

    @Override
    public Shard shard(int index) {
        return chunks.get(index).shard();
    }

    @Override
    public List<ShardPart> firstCopyOf(int index) {
        int first = index;
        while (first > 0 && chunks.get(first - 1).to().equals(chunks.get(index).to())) {
            first--;
        }
        return first == index ? List.of() : List.of(ShardPart.all(shard(first)));
    }
}
