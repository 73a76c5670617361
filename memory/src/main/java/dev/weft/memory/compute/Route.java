package dev.weft.memory.compute;

import dev.weft.memory.indexed.Operands;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The plan of a sweep: the order of its axes, which operands are staged, and the tiles. A run is a tile's last axes. */
final class Route {
    static final int LONGEST_RUN = 1 << 30;

    /** All the staged parts of a tile together, which should stay in the second-level cache. */
    private static final int STAGED_BYTES = 128 << 10;

    /** Shorter rows cost more in calls than they do to copy. */
    private static final int SHORTEST_RUN = 64;

    /** How far a tile runs along the walk, and along an operand that crosses it, before it grows any further. */
    private static final int ALONG = 256;

    private static final int ACROSS = 128;

    private final List<Operand> operands;
    private final long[] extents;
    private final boolean[] staged;
    private final Tiling tiling;
    private final int runAxis;

    /** For operands of one shape, which is not empty. It is cut into at least {@code parts} tiles. */
    Route(List<Operand> given, int parts) {
        boolean ordered = isOrdered(given);
        this.operands = ordered ? given : arranged(given);
        this.extents = operands.getFirst().tensor().shape().toArray();
        this.staged = new boolean[operands.size()];
        long size = Axes.size(extents, 0, extents.length);
        int firstDense = 0;
        int stagedWidth = 0;
        for (int k = 0; k < staged.length; k++) {
            Operand operand = operands.get(k);
            long[] strides = Operands.map(operand.tensor()).strides();
            int dense = strides == null || !operand.needsNoConversion() ? -1 : firstDenseAxis(strides);
            staged[k] = dense < 0 || Axes.size(extents, dense, extents.length) < Math.min(size, SHORTEST_RUN);
            if (staged[k]) {
                stagedWidth += operand.type().byteSize();
            } else {
                firstDense = Math.max(firstDense, dense);
            }
        }
        long most = Math.min(Math.ceilDiv(size, parts), stagedWidth == 0 ? LONGEST_RUN : STAGED_BYTES / stagedWidth);
        long[] sizes = tileSizes(most, ordered);
        this.tiling = new Tiling(extents, sizes);
        int lastCut = extents.length - 1;
        while (lastCut > firstDense && sizes[lastCut] == extents[lastCut]) {
            lastCut--;
        }
        this.runAxis = Math.max(lastCut, firstDense);
    }

    /** Whether a target may repeat elements, so that the last position in row-major order must win. */
    static boolean isOrdered(List<Operand> operands) {
        return operands.stream().anyMatch(operand -> operand.target() != null && !Checks.isOneToOne(operand.target()));
    }

    /** The operands in the memory order that most of them agree with. A target breaks a tie. */
    private static List<Operand> arranged(List<Operand> operands) {
        List<long[]> paces =
                operands.stream().map(operand -> Axes.paces(operand.tensor())).toList();
        int rank = paces.getFirst().length;
        if (rank == 0) {
            return operands;
        }
        int[] best = {};
        long bestVotes = -1;
        for (int k = 0; k < operands.size(); k++) {
            int[] order = Axes.slowestFirst(paces.get(k));
            long votes = operands.get(k).target() == null ? 0 : 1;
            for (long[] other : paces) {
                votes += Math.abs(other[order[rank - 1]]) == 1 && repeatsLittle(other, paces) ? 2 : 0;
            }
            if (votes > bestVotes) {
                best = order;
                bestVotes = votes;
            }
        }
        int[] backward = IntStream.range(0, rank)
                .filter(axis -> paces.stream()
                                .mapToLong(pace -> Long.signum(pace[axis]))
                                .sum()
                        < 0)
                .toArray();
        Axes axes = new Axes(best, backward);
        return operands.stream().map(operand -> operand.viewed(axes::arrange)).toList();
    }

    /** A broadcast operand is small and cheap to stage, so it has no vote against one that moves on more axes. */
    private static boolean repeatsLittle(long[] own, List<long[]> all) {
        return all.stream().allMatch(other -> movingAxes(other) <= movingAxes(own));
    }

    private static long movingAxes(long[] paces) {
        return Arrays.stream(paces).filter(pace -> pace != 0).count();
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
        long[] sizes = new long[extents.length];
        Arrays.fill(sizes, 1);
        int[] walked = IntStream.range(0, extents.length).toArray();
        for (int k = 0; k < staged.length && !ordered && extents.length > 1; k++) {
            long[] paces = Axes.paces(operands.get(k).tensor());
            if (staged[k] && paces[extents.length - 1] != 0) {
                lengthen(sizes, walked, ALONG, most);
                lengthen(sizes, Axes.slowestFirst(paces), ACROSS, most);
            }
        }
        lengthen(sizes, walked, most, most);
        return sizes;
    }

    /** Grows a tile until it runs for {@code length} elements in some order of the axes, or has {@code most}. */
    private void lengthen(long[] sizes, int[] order, long length, long most) {
        long run = 1;
        for (int k = order.length - 1; k >= 0; k--) {
            int axis = order[k];
            long room = most / (Axes.size(sizes, 0, sizes.length) / sizes[axis]);
            sizes[axis] = Math.clamp(Math.min(room, Math.ceilDiv(length, run)), sizes[axis], extents[axis]);
            if (sizes[axis] < extents[axis]) {
                return;
            }
            run *= sizes[axis];
        }
    }

    /** The operands, with their axes in the order of the walk. */
    List<Operand> operands() {
        return operands;
    }

    boolean isStaged(int operand) {
        return staged[operand];
    }

    Tiling tiling() {
        return tiling;
    }

    /** The first axis of a run. */
    int runAxis() {
        return runAxis;
    }
}
