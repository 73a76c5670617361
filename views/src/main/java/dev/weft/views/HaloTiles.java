package dev.weft.views;

/** Tiles with a halo, as a pad and then overlapping windows along each axis. */
final class HaloTiles {
    private HaloTiles() {}

    static Layout of(Viewable<?> subject, long[] sizes, long[] halo, PadMode mode, Number fill) {
        try {
            return of(subject.shape(), sizes, halo, mode, fill);
        } catch (IllegalArgumentException e) {
            throw Refusal.of(e, subject, "tiles", sizes, halo);
        }
    }

    private static Layout of(Shape source, long[] sizes, long[] halo, PadMode mode, Number fill) {
        int rank = source.rank();
        long[] extents = Tiled.of(source, sizes, fill).shape().toArray();
        if (halo.length != rank) {
            throw new IllegalArgumentException(
                    "rank " + rank + " needs as many widths of the halo, not " + halo.length);
        }
        long[][] widths = new long[rank][];
        for (int axis = 0; axis < rank; axis++) {
            if (halo[axis] < 0) {
                throw new IllegalArgumentException("the halo's width " + halo[axis] + " is negative");
            }
            if (halo[axis] > (Long.MAX_VALUE - sizes[axis]) / 2) {
                throw new IllegalArgumentException("a tile's extent would pass the limit of 2^63 - 1");
            }
            widths[axis] = new long[] {halo[axis], Math.floorMod(-source.extent(axis), sizes[axis]) + halo[axis]};
            extents[rank + axis] += 2 * halo[axis];
        }
        Shape shape = Shape.of(extents);
        if (shape.size() == 0) {
            return Layout.identity(source).reshape(shape); // No window fits an empty axis.
        }
        Layout tiles = Padded.of(source, widths, mode, fill);
        for (int axis = 0; axis < rank; axis++) {
            tiles = tiles.windows(axis, extents[rank + axis], sizes[axis]);
        }
        return tiles;
    }
}
