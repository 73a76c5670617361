package dev.weft.memory.checkpoint;

import java.util.List;

/** A tensor of a job's input, and the shards that hold it. */
sealed interface StoredTensor permits MeshTensor, ChunkedTensor {
    Weight weight();

    /** The parts of a rank's shard of the target, by their place in it in row-major order. */
    List<ShardPart> partsOf(Weight target, int rank);

    int shardCount();

    Shard shard(int index);

    /** The same elements as a shard has, from the first shards that hold them. Nothing if it is itself the first. */
    List<ShardPart> firstCopyOf(int index);
}
