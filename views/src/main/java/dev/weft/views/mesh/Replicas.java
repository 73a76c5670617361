package dev.weft.views.mesh;

import java.util.ArrayList;
import java.util.List;

/** The axes of a mesh along which ranks hold the same shard. Replicas are numbered in row-major order of these axes. */
final class Replicas {
    private record CopyAxis(int ways, int meshStride) {}

    /** The last axis first. */
    private final List<CopyAxis> axes = new ArrayList<>();

    private final int count;

    Replicas(Sharding sharding) {
        int meshStride = 1;
        int product = 1;
        for (int axis = sharding.placements().size() - 1; axis >= 0; axis--) {
            int ways = (int) sharding.mesh().shape().extent(axis);
            if (sharding.placements().get(axis).axis().isEmpty()) {
                axes.add(new CopyAxis(ways, meshStride));
                product *= ways;
            }
            meshStride *= ways;
        }
        this.count = product;
    }

    int count() {
        return count;
    }

    /** Which replica of its shard the rank at this place of the mesh holds. */
    int replicaAt(int place) {
        int replica = 0;
        for (CopyAxis axis : axes.reversed()) {
            replica = replica * axis.ways + place / axis.meshStride % axis.ways;
        }
        return replica;
    }

    /** How many places a replica lies after the first of the same shard. */
    int distanceTo(int replica) {
        int distance = 0;
        int rest = replica;
        for (CopyAxis axis : axes) {
            distance += rest % axis.ways * axis.meshStride;
            rest /= axis.ways;
        }
        return distance;
    }
}
