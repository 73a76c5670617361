package dev.weft.views.mesh;

import dev.weft.views.Shape;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** The blocks of one target rank. They are the product of each axis's overlaps, and only those are stored. */
final class TargetBlocks extends AbstractList<Block> implements RandomAccess {
    /** One end of a plan: a sharding, applied to a tensor. */
    record PlanEnd(DeviceMesh mesh, List<AxisSplit> splits, Replicas replicas) {
        static PlanEnd of(Sharding sharding, Shape tensor) {
            return new PlanEnd(sharding.mesh(), sharding.splits(tensor), new Replicas(sharding));
        }
    }

    private final PlanEnd source;
    private final PlanEnd target;
    private final int rank;
    private final int place;
    /** The place of the first replica of the source shard that this same rank holds, or -1 if it holds none. */
    private final int ownShard;

    private final List<List<SharedRun>> overlaps = new ArrayList<>();
    private final long count;

    TargetBlocks(PlanEnd source, PlanEnd target, int rank) {
        this.source = source;
        this.target = target;
        this.rank = rank;
        this.place = target.mesh.placeOf(rank);
        int own = source.mesh.contains(rank) ? source.mesh.placeOf(rank) : -1;
        this.ownShard = own < 0 ? own : own - source.replicas.distanceTo(source.replicas.replicaAt(own));

        List<Ranges> wanted =
                target.splits.stream().map(split -> split.heldAt(place)).toList();
        // An empty shard must not pay for the overlaps of its other axes.
        long product = wanted.stream().anyMatch(ranges -> ranges.count() == 0) ? 0 : 1;
        for (int axis = 0; axis < wanted.size() && product > 0; axis++) {
            overlaps.add(SharedRun.all(source.splits.get(axis), wanted.get(axis)));
            product *= overlaps.getLast().size();
        }
        this.count = product;
    }

    /** How many there are, which may be more than a list can have. It is at most the size of the tensor. */
    long count() {
        return count;
    }

    @Override
    public int size() {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    @Override
    public Block get(int index) {
        int rest = Objects.checkIndex(index, size());
        SharedRun[] chosen = new SharedRun[overlaps.size()];
        long[] sourceOrigin = new long[chosen.length];
        long[] targetOrigin = new long[chosen.length];
        long[] extents = new long[chosen.length];
        for (int axis = chosen.length - 1; axis >= 0; axis--) {
            List<SharedRun> along = overlaps.get(axis);
            chosen[axis] = along.get(rest % along.size());
            rest /= along.size();
            sourceOrigin[axis] = chosen[axis].sourceOffset();
            targetOrigin[axis] = chosen[axis].targetOffset();
            extents[axis] = chosen[axis].length();
        }
        return new Block(sourceRank(chosen), sourceOrigin, targetOrigin, Shape.of(extents));
    }

    private int sourceRank(SharedRun[] chosen) {
        int shard = 0;
        for (int axis = 0; axis < chosen.length; axis++) {
            AxisSplit split = source.splits.get(axis);
            AxisSplit.HeldRun run = chosen[axis].run();
            shard += split.placeOf(run.part()) + split.distanceToCopy(run, ownShard, place);
        }
        if (shard == ownShard) {
            return rank;
        }
        int replicas = source.replicas.count();
        return source.mesh.rankInPlace(
                replicas == 1 ? shard : shard + source.replicas.distanceTo(turn(chosen) % replicas));
    }

    /**
     * This rank's number among the targets that read the same box of the source, so that they take its replicas in
     * turn. The rank's own number would not do: the readers of one shard often lie a multiple of the replicas apart.
     */
    private int turn(SharedRun[] chosen) {
        int turn = 0;
        for (int axis = 0; axis < chosen.length; axis++) {
            AxisSplit split = target.splits.get(axis);
            AxisSplit.HeldRun run = chosen[axis].run();
            int first = split.runAt(run.start()).part();
            int readers = Math.floorMod(split.runAt(run.end() - 1).part() - first, split.parts()) + 1;
            turn = turn * readers + Math.floorMod(split.partAt(place) - first, split.parts());
        }
        return turn * target.replicas.count() + target.replicas.replicaAt(place);
    }
}
