package dev.weft.memory.checkpoint;

import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.ReshardPlan;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A tensor that lies where its sharding says: in a set, or whole in a file.
 *
 * @param shards gives a rank's shard
 */
record MeshTensor(Weight weight, IntFunction<Shard> shards) implements StoredTensor {
    @Override
    public List<ShardPart> partsOf(Weight target, int rank) {
        return ReshardPlan.of(weight.shape(), weight.sharding(), target.sharding()).blocks(rank).stream()
                .map(block -> new ShardPart(
                        shard(block.sourceRank()),
                        Region.of(block.sourceOrigin(), block.shape()),
                        Region.of(block.targetOrigin(), block.shape())))
                .toList();
    }

    @Override
    public int shardCount() {
        return weight.sharding().mesh().size();
    }

    @Override
    public Shard shard(int rank) {
        return shards.apply(rank);
    }

    @Override
    public List<ShardPart> firstCopyOf(int rank) {
        DeviceMesh mesh = weight.sharding().mesh();
        List<Placement> placements = weight.sharding().placements();
        long[] position = mesh.positionOf(rank);
        Arrays.setAll(position, axis -> placements.get(axis).axis().isPresent() ? position[axis] : 0);
        int first = mesh.rankAt(position);
        if (first != rank) {
            return List.of(ShardPart.all(shard(first)));
        }
        return placements.stream().anyMatch(Placement::hasRepeats) ? withFirstRepeats(rank) : List.of();
    }

    /** A plan lets a rank read its own copy of a repeated unit. A merge takes one copy of each, for all to match. */
    private List<ShardPart> withFirstRepeats(int rank) {
        return weight.gather(rank, partsOf(Weight.unsplit(weight.whole()), 0));
    }
}
