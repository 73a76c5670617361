package dev.weft.memory.checkpoint;

/** A region of a stored shard, and its place in the shard that is being put together. */
record ShardPart(Shard shard, Region from, Region to) {
    static ShardPart all(Shard shard) {
        Region all = Region.all(shard.shape());
        return new ShardPart(shard, all, all);
    }

    /** What is left of this inside a region of the shard that is being put together. They must overlap. */
    ShardPart within(Region bounds) {
        Region kept = to.intersect(bounds);
        return new ShardPart(shard, kept.moved(to, from), kept);
    }
}
