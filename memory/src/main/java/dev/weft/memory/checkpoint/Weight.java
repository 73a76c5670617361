package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsType;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import dev.weft.views.mesh.Block;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.ReshardPlan;
import dev.weft.views.mesh.Sharding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A whole tensor of a checkpoint, and how it is spread. A type that Weft lacks moves as bytes. */
record Weight(SafetensorsEntry whole, Sharding sharding) {
    /** The mesh of a checkpoint that is not split. */
    static final DeviceMesh ONE_RANK = DeviceMesh.of(Shape.of(1), "whole");

    private static final Sharding UNSPLIT = Sharding.of(ONE_RANK, Placement.replicate());

    static final Set<DType> FLOATS = EnumSet.of(
            DType.FLOAT8_E4M3FN, DType.FLOAT8_E5M2, DType.FLOAT16, DType.BFLOAT16, DType.FLOAT32, DType.FLOAT64);

    Weight {
        try {
            sharding.shardShape(whole.shape(), 0);
            if (isPacked(whole) && !sharding.placements().stream().allMatch(Placement.replicate()::equals)) {
                throw new IllegalArgumentException(
                        "the elements of " + Quotes.quote(whole.type()) + " share bytes, so it can only be replicated");
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("tensor " + Quotes.quote(whole.name()) + ": " + e.getMessage(), e);
        }
    }

    static Weight unsplit(SafetensorsEntry whole) {
        return new Weight(whole, UNSPLIT);
    }

    /** Throws {@link IllegalArgumentException} for a type of unknown size. */
    static SafetensorsEntry entry(String name, String type, Shape shape) {
        SafetensorsType known = SafetensorsType.named(type)
                .orElseThrow(() -> new IllegalArgumentException(
                        "tensor " + Quotes.quote(name) + " has the unknown element type " + Quotes.quote(type)));
        return new SafetensorsEntry(name, type, shape, known.byteSize(shape));
    }

    private static boolean isPacked(SafetensorsEntry whole) {
        return whole.byteSize() < whole.shape().size();
    }

    String name() {
        return whole.name();
    }

    /** The type as which the elements are moved. */
    DType dtype() {
        return whole.dtype().orElse(DType.UINT8);
    }

    /** The shape as which the elements are moved. */
    Shape shape() {
        return isPacked(whole) ? Shape.of(whole.byteSize()) : whole.shape();
    }

    Shape shapeAt(int rank) {
        return sharding.shardShape(shape(), rank);
    }

    SafetensorsEntry entryAt(int rank) {
        return entry(name(), whole.type(), sharding.shardShape(whole.shape(), rank));
    }

    /** What a rank holds, with the whole tensor as the source. */
    List<Block> blocksAt(int rank) {
        return blocks(shape(), sharding, rank);
    }

    private static List<Block> blocks(Shape shape, Sharding sharding, int rank) {
        return ReshardPlan.of(shape, UNSPLIT, sharding).blocks(rank);
    }

    /** Picks the parts of a rank's shard, in row-major order, from parts that make up the whole tensor. */
    List<ShardPart> gather(int rank, List<ShardPart> ofWhole) {
        List<ShardPart> parts = new ArrayList<>();
        for (Block block : blocksAt(rank)) {
            Region inWhole = Region.of(block.sourceOrigin(), block.shape());
            Region inShard = Region.of(block.targetOrigin(), block.shape());
            for (ShardPart part : ofWhole) {
                if (part.to().overlaps(inWhole)) {
                    ShardPart kept = part.within(inWhole);
                    parts.add(new ShardPart(kept.shard(), kept.from(), kept.to().moved(inWhole, inShard)));
                }
            }
        }
        Shape shard = shapeAt(rank);
        parts.sort(Comparator.comparingLong(part -> part.to().firstIn(shard)));
        return parts;
    }

    /** Where the ranges that a rank holds of an axis start and end, in turns. */
    long[] boundariesAt(int rank, int axis) {
        return blocks(whole.shape(), sharding, rank).stream()
                .map(block -> List.of(
                        block.sourceOrigin()[axis],
                        block.sourceOrigin()[axis] + block.shape().extent(axis)))
                .distinct()
                .flatMapToLong(range -> range.stream().mapToLong(Long::longValue))
                .toArray();
    }

    /**
     * Where a rank's shard starts in the whole tensor, if it is one block. An empty one lies at the far end, since
     * PyTorch tells chunks apart by their offsets alone, and takes the farthest end for the tensor's shape.
     */
    Optional<long[]> offsetsAt(int rank) {
        List<Block> blocks = blocks(whole.shape(), sharding, rank);
        if (blocks.size() > 1) {
            return Optional.empty();
        }
        if (blocks.size() == 1) {
            return Optional.of(blocks.getFirst().sourceOrigin());
        }
        Shape shard = sharding.shardShape(whole.shape(), rank);
        return Optional.of(IntStream.range(0, shard.rank())
                .mapToLong(axis -> whole.shape().extent(axis) - shard.extent(axis))
                .toArray());
    }

    /** Leaves scales and zero points as they are, and all that is not floating-point. */
    Weight castTo(DType type) {
        return FLOATS.contains(dtype()) && !QuantizedFormats.isScale(name())
                ? new Weight(SafetensorsEntry.of(name(), type, whole.shape()), sharding)
                : this;
    }
}
