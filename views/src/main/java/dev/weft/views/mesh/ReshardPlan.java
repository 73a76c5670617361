package dev.weft.views.mesh;

import dev.weft.views.Shape;
import dev.weft.views.mesh.TargetBlocks.PlanEnd;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The copies that turn one sharding of a tensor into another, straight from shard to shard. The meshes may differ in
 * their shapes, sizes and ranks.
 *
 * <p>A plan is an immutable value, and holds no blocks. It works out those of a target rank when asked, in a time that follows
 * their number and not the size of the meshes.
 */
public final class ReshardPlan {
    private static final int MOST_RANKS_SHOWN = 16;
    private static final int MOST_BLOCKS_SHOWN = 16;

    private final Shape shape;
    private final Sharding source;
    private final Sharding target;
    private final PlanEnd from;
    private final PlanEnd to;

    private ReshardPlan(Shape shape, Sharding source, Sharding target) {
        this.shape = shape;
        this.source = source;
        this.target = target;
        this.from = PlanEnd.of(source, shape);
        this.to = PlanEnd.of(target, shape);
    }

    /**
     * Returns the plan for a tensor of this shape.
     *
     * @throws IllegalArgumentException unless both shardings fit the shape
     */
    public static ReshardPlan of(Shape shape, Sharding source, Sharding target) {
        return new ReshardPlan(shape, source, target);
    }

    /** Returns the shape of the whole tensor. */
    public Shape shape() {
        return shape;
    }

    /** Returns the sharding that is read. */
    public Sharding source() {
        return source;
    }

    /** Returns the sharding that is written. */
    public Sharding target() {
        return target;
    }

    /**
     * Returns the blocks that fill a target rank's shard, each element exactly once. They form a grid, and come in
     * row-major order of their origins in the target. An empty shard has none. The list is unmodifiable.
     *
     * <p>Of several ranks that hold a block, the target rank itself is chosen if it is one. Otherwise the readers of a
     * shard take its replicas in turn. Equal plans always choose alike.
     *
     * @throws IllegalArgumentException if the rank is not in the target mesh, or has more than 2^31 - 1 blocks
     */
    public List<Block> blocks(int targetRank) {
        TargetBlocks blocks = new TargetBlocks(from, to, targetRank);
        if (blocks.count() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the blocks of rank " + targetRank + " are past the limit of 2^31 - 1");
        }
        return blocks;
    }

    /**
     * Returns the number of blocks of all target ranks, counted axis by axis without making any.
     *
     * @throws ArithmeticException if it is past {@code long}
     */
    public long blockCount() {
        if (shape.size() == 0) {
            return 0;
        }
        long count = to.replicas().count();
        for (int axis = 0; axis < shape.rank(); axis++) {
            AxisSplit split = to.splits().get(axis);
            long overlaps = 0;
            for (int part = 0; part < split.parts(); part++) {
                overlaps += SharedRun.all(from.splits().get(axis), split.heldAt(split.placeOf(part)))
                        .size();
            }
            count = Math.multiplyExact(count, overlaps);
        }
        return count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ReshardPlan that
                && shape.equals(that.shape)
                && source.equals(that.source)
                && target.equals(that.target);
    }

    @Override
    public int hashCode() {
        return Objects.hash(shape, source, target);
    }

    /** Returns a heading and a line for each block, cut short after 16 ranks and after 16 blocks of a rank. */
    @Override
    public String toString() {
        StringBuilder text =
                new StringBuilder("reshard " + shape + " from " + Text.abridge(source) + " to " + Text.abridge(target));
        DeviceMesh mesh = target.mesh();
        for (int place = 0; place < Math.min(mesh.size(), MOST_RANKS_SHOWN); place++) {
            int rank = mesh.rankInPlace(place);
            TargetBlocks blocks = new TargetBlocks(from, to, rank);
            text.append("\n  rank ").append(rank).append(": ").append(target.shardShape(shape, rank));
            blocks.stream()
                    .limit(MOST_BLOCKS_SHOWN)
                    .forEach(block -> text.append("\n    ").append(block));
            text.append(rest("\n    ", blocks.count() - MOST_BLOCKS_SHOWN, "block"));
        }
        return text.append(rest("\n  ", mesh.size() - MOST_RANKS_SHOWN, "rank")).toString();
    }

    private static String rest(String indent, long count, String noun) {
        return count <= 0 ? "" : indent + "and " + count + " more " + noun + (count == 1 ? "" : "s");
    }
}
