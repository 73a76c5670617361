package dev.weft.memory.operation.traverse;

import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.TileSize;
import dev.weft.memory.tile.Tiles;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The plan of a traversal: the order of its axes, which operands are staged, and the tiles. A run is a tile's last axes. */
final class TraversalPlan {
    /** A run counts its elements in an int. */
    static final int LONGEST_RUN = 1 << 30;

    /** All the staged parts of a tile together, which should stay in the second-level cache. */
    private static final int STAGED_BYTES = 128 << 10;

    /** Shorter rows cost more in calls than they do to copy. */
    private static final int SHORTEST_RUN = 64;

    /** How far a tile runs along the walk, and along an operand that crosses it, before it grows any further. */
    private static final int ALONG = 256;

    private static final int ACROSS = 128;

    private final List<TraversalOperand> operands;
    private final long[] extents;
    private final boolean[] staged;
    private final Tiles tiles;
    private final int runAxis;

    /** For operands of one shape, which is not empty. It is cut into at least {@code parts} tiles. */
    TraversalPlan(List<TraversalOperand> given, int parts) {
        boolean ordered = isOrdered(given);
        this.operands = ordered ? given : arranged(given);
        this.extents = operands.getFirst().view().shape().toArray();
        this.staged = new boolean[operands.size()];
        long size = Extents.size(extents, 0, extents.length);
        int firstDense = 0;
        int stagedWidth = 0;
        for (int k = 0; k < staged.length; k++) {
            TraversalOperand operand = operands.get(k);
            long[] strides = operand.view().map().strides();
            int dense = strides == null || !operand.isUsableInPlace() ? -1 : firstDenseAxis(strides);
            staged[k] = dense < 0 || Extents.size(extents, dense, extents.length) < Math.min(size, SHORTEST_RUN);
            if (staged[k]) {
                stagedWidth += operand.type().byteSize();
            } else {
                firstDense = Math.max(firstDense, dense);
            }
        }
        long most = Math.min(Math.ceilDiv(size, parts), stagedWidth == 0 ? LONGEST_RUN : STAGED_BYTES / stagedWidth);
        long[] sizes = tileSizes(most, ordered);
        this.tiles = new Tiles(extents, sizes);
        int lastCut = extents.length - 1;
        while (lastCut > firstDense && sizes[lastCut] == extents[lastCut]) {
            lastCut--;
        }
        this.runAxis = Math.max(lastCut, firstDense);
    }

    /** Whether a target may repeat elements, so that the last position in row-major order must win. */
    private static boolean isOrdered(List<TraversalOperand> operands) {
        return operands.stream()
                .anyMatch(
                        operand -> operand.target() != null && !operand.target().isOneToOne());
    }

    /** The operands in the memory order that most of them agree with. A target breaks a tie. */
    private static List<TraversalOperand> arranged(List<TraversalOperand> operands) {
        List<long[]> strides = operands.stream()
                .map(operand -> AxisOrder.strides(operand.view().map()))
                .toList();
        int rank = strides.getFirst().length;
        if (rank == 0) {
            return operands;
        }
        int[] best = {};
        long bestVotes = -1;
        for (int k = 0; k < operands.size(); k++) {
            int[] order = AxisOrder.slowestFirst(strides.get(k));
            long votes = operands.get(k).target() == null ? 0 : 1;
            for (long[] other : strides) {
                votes += Math.abs(other[order[rank - 1]]) == 1 && repeatsLittle(other, strides) ? 2 : 0;
            }
            if (votes > bestVotes) {
                best = order;
                bestVotes = votes;
            }
        }
        int[] backward = IntStream.range(0, rank)
                .filter(axis -> strides.stream()
                                .mapToLong(stride -> Long.signum(stride[axis]))
                                .sum()
                        < 0)
                .toArray();
        AxisOrder axes = new AxisOrder(best, backward);
        return operands.stream().map(operand -> operand.viewed(axes::arrange)).toList();
    }

    /** A broadcast operand is small and cheap to stage, so it has no vote against one that moves on more axes. */
    private static boolean repeatsLittle(long[] own, List<long[]> all) {
        return all.stream().allMatch(other -> movingAxes(other) <= movingAxes(own));
    }

    private static long movingAxes(long[] strides) {
        return Arrays.stream(strides).filter(stride -> stride != 0).count();
    }

    /** The first of the last axes that merge into one loop over adjacent elements. */
    private int firstDenseAxis(long[] strides) {
        int axis = extents.length;
        for (long run = 1; axis > 0 && (extents[axis - 1] == 1 || strides[axis - 1] == run); axis--) {
            run *= extents[axis - 1];
        }
        return axis;
    }

    private long[] tileSizes(long most, boolean ordered) {
        TileSize size = TileSize.exact(extents);
        for (int k = 0; k < staged.length && !ordered && extents.length > 1; k++) {
            long[] strides = AxisOrder.strides(operands.get(k).view().map());
            if (staged[k] && strides[extents.length - 1] != 0) {
                size.lengthen(AxisOrder.rowMajor(extents.length), ALONG, most)
                        .lengthen(AxisOrder.slowestFirst(strides), ACROSS, most);
            }
        }
        return size.grow(most).sizes();
    }

    /** The operands, with their axes in the order of the walk. */
    List<TraversalOperand> operands() {
        return operands;
    }

    boolean isStaged(int operand) {
        return staged[operand];
    }

    Tiles tiles() {
        return tiles;
    }

    /** The first axis of a run. */
    int runAxis() {
        return runAxis;
    }
}
