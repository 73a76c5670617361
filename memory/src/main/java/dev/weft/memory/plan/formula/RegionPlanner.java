package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Scratch;
import dev.weft.memory.expression.Node;
import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.kernel.formula.Routine;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.plan.formula.Passes.Pass;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.TileSize;
import dev.weft.memory.tile.Tiles;
import java.util.ArrayList;
import java.util.List;

/** Fits one region to the caches: the size and the order of its tiles. */
final class RegionPlanner {
    /** The positions of a tile that stages little. A call then costs nothing, and holds off no safepoint for long. */
    private static final int LARGEST_TILE = 1 << 15;

    /** A smaller tile would cost more in calls than it gains in the cache. */
    private static final int SMALL_TILE = 1 << 10;

    /** How far a tile runs along its rows, and along an operand that crosses them, before it grows any further. */
    private static final int ALONG = 128;

    private static final int ACROSS = 128;

    private final Kernels kernels;
    private final List<Node> nodes;
    private final RowChooser rows;
    private final List<Pass> passes;

    private RegionPlanner(Kernels kernels, List<Node> nodes, RowChooser rows, Region region) {
        this.kernels = kernels;
        this.nodes = nodes;
        this.rows = rows;
        this.passes = Passes.of(nodes, region, kernels.isNative());
    }

    static void addPieces(Kernels kernels, List<Node> nodes, Region region, List<FormulaPiece> pieces) {
        RowChooser rows = new RowChooser(kernels, nodes);
        for (Region arranged : rows.arrange(region)) {
            new RegionPlanner(kernels, nodes, rows, arranged).addPieces(arranged, pieces);
        }
    }

    /** The whole tiles are one piece, and what they leave along each axis is planned as a region of its own. */
    private void addPieces(Region region, List<FormulaPiece> pieces) {
        List<Place> crossing = rows.crossing(region, true);
        long[] sizes;
        TileLayout layout;
        long most = 2L * LARGEST_TILE;
        do {
            most /= 2;
            sizes = tileSizes(region, crossing, most);
            layout = new TileLayout(kernels, nodes, passes, region, sizes);
        } while (most > Routine.SHORTEST_ROW && !fits(layout, most));
        Region even = region;
        List<Region> rests = new ArrayList<>();
        for (int axis = 0; axis < sizes.length; axis++) {
            long rest = region.extents()[axis] % sizes[axis];
            if (rest > 0) {
                rests.add(even.narrow(axis, region.extents()[axis] - rest, rest));
                even = even.narrow(axis, 0, region.extents()[axis] - rest);
            }
        }
        List<Action> actions = new ArrayList<>();
        for (TileLayout.Step step : layout.steps()) {
            actions.add(kernels.actionOf(step));
        }
        pieces.add(new FormulaPiece(
                even, new Tiles(even.extents(), sizes, tileOrder(sizes.length)), actions, layout.stagedBytes()));
        for (Region rest : rests) {
            addPieces(rest, pieces);
        }
    }

    private boolean fits(TileLayout layout, long tileSize) {
        // The buffers of a tile of whole powers of two are a little larger than one.
        long cache = kernels.key().settings().bytes(Knob.FORMULA_TILE_KIB) * 9 / 8;
        return layout.stagedBytes() <= Scratch.BYTE_SIZE - Frame.KERNEL_BYTES
                && (tileSize <= SMALL_TILE || layout.busyBytes() <= cache);
    }

    private static long[] tileSizes(Region region, List<Place> crossing, long most) {
        long[] extents = region.extents();
        TileSize size = TileSize.rounded(extents);
        for (Place place : crossing) {
            if (region.size(place.axes()) == Extents.size(extents, 0, extents.length)) {
                size.lengthen(AxisOrder.rowMajor(extents.length), ALONG, most)
                        .lengthen(AxisOrder.slowestFirst(place.strides()), ACROSS, most);
            }
        }
        return size.grow(most).sizes();
    }

    /** The tiles that share the longest hoisted part follow each other, so that it is computed once for them all. */
    private int[] tileOrder(int rank) {
        long shared = -1;
        int longest = 0;
        for (Pass pass : passes) {
            if (pass.axes() != -1 && pass.axes() != 0 && pass.instructions().size() > longest) {
                shared = pass.axes();
                longest = pass.instructions().size();
            }
        }
        int[] order = new int[rank];
        int next = 0;
        for (long wanted = 1; wanted >= 0; wanted--) {
            for (int axis = 0; axis < rank; axis++) {
                if ((shared >>> axis & 1) == wanted) {
                    order[next++] = axis;
                }
            }
        }
        return order;
    }
}
