package dev.weft.memory.plan.formula;

import dev.weft.memory.expression.Node;
import dev.weft.memory.expression.Op;
import dev.weft.memory.kernel.formula.Routine;
import java.util.ArrayList;
import java.util.List;

/** Arranges a region's axes so that its rows are long, and few operands have to be staged. */
final class RowChooser {
    /** Past so many operands, the target's order is taken without trying theirs. */
    private static final int MOST_TRIED = 8;

    /** In a shorter row, the last vector repeats much of the one before it. */
    private static final int SHORT_ROW = 64;

    /** The rows of a bundle. They are whole vectors together, and a repeated operand is staged once for them all. */
    private static final int BUNDLE = 4 * Routine.SHORTEST_ROW;

    /** Fewer bundles would not repay that. */
    private static final int FEWEST_BUNDLES = 8;

    private final Kernels kernels;

    /** The leaves that the nodes read, and the target. */
    private final List<Integer> used = new ArrayList<>();

    RowChooser(Kernels kernels, List<Node> nodes) {
        this.kernels = kernels;
        for (Node node : nodes) {
            if (node.op() == Op.LEAF) {
                used.add(node.first());
            }
        }
        used.add(kernels.key().operands().size() - 1);
    }

    /** The same positions as one region, or as whole bundles of short rows and the rest. */
    List<Region> arrange(Region given) {
        Region region = inBestOrder(given);
        int axis = region.extents().length - 2;
        if (axis < 0 || !isWorthBundling(region, axis)) {
            return List.of(region);
        }
        long extent = region.extents()[axis];
        long rest = extent % BUNDLE;
        Region bundles = region.bundled(axis, BUNDLE);
        return rest == 0 ? List.of(bundles) : List.of(bundles, region.narrow(axis, extent - rest, rest));
    }

    /** Whether the rows are short, and only operands that repeat them keep the axis before from joining them. */
    private boolean isWorthBundling(Region region, int axis) {
        long columns = region.extents()[axis + 1];
        if (columns >= SHORT_ROW
                || columns % Routine.SHORTEST_ROW == 0
                || region.extents()[axis] < BUNDLE * FEWEST_BUNDLES) {
            return false;
        }
        boolean repeats = false;
        for (Place place : placesIn(region)) {
            long[] strides = place.strides();
            boolean liesAlong = strides[axis + 1] == 0 || strides[axis + 1] == place.pitch();
            if (strides[axis] == 0) {
                repeats |= strides[axis + 1] != 0;
            } else if (liesAlong && strides[axis] != columns * strides[axis + 1] && columns >= Routine.SHORTEST_ROW) {
                return false;
            }
        }
        return repeats;
    }

    /** In the order of the operand that leaves the fewest bytes to stage. The target breaks a tie. */
    private Region inBestOrder(Region region) {
        Region best = region.inOrderOf(used.getLast());
        double least = stagedBytes(best);
        for (int k = 0; k < used.size() - 1 && used.size() <= MOST_TRIED && least > 0; k++) {
            Region tried = region.inOrderOf(used.get(k));
            if (region.size(region.axesOf(used.get(k))) == region.size() && stagedBytes(tried) < least) {
                best = tried;
                least = stagedBytes(tried);
            }
        }
        return best;
    }

    private double stagedBytes(Region region) {
        double bytes = 0;
        for (Place place : crossing(region, false)) {
            bytes += (double) region.size(place.axes()) * place.format().width();
        }
        return bytes;
    }

    /** The operands that do not lie along the rows, and on request those that a row reads one channel of. */
    List<Place> crossing(Region region, boolean withChannels) {
        List<Place> places = placesIn(region);
        long[] extents = region.extents();
        int first = PassRows.firstColumn(extents, region.fewestColumns(), places, 1);
        List<Place> crossing = new ArrayList<>();
        for (Place place : places) {
            if ((!place.isUsable(extents, first, 1) && !place.isUniform(extents, first))
                    || (withChannels && place.pitch() != place.format().width())) {
                crossing.add(place);
            }
        }
        return crossing;
    }

    private List<Place> placesIn(Region region) {
        List<Place> places = new ArrayList<>();
        for (int operand : used) {
            places.add(kernels.placeOf(region, operand));
        }
        return places;
    }
}
