package dev.weft.memory.plan.formula;

import static dev.weft.memory.kernel.formula.Routine.SHORTEST_ROW;
import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.DType;
import dev.weft.memory.expression.Node;
import dev.weft.memory.expression.Op;
import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.kernel.formula.Lowering;
import dev.weft.memory.kernel.formula.Port;
import dev.weft.memory.kernel.formula.Routine;
import dev.weft.memory.kernel.formula.Sweep;
import dev.weft.memory.plan.formula.Passes.Pass;
import dev.weft.memory.tile.Extents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The steps of one tile: each pass with its rows, and the copies of whatever it cannot use in place. It makes no kernel. */
final class TileLayout {
    /** Buffers lie apart within a page, so that a store never seems to alias the next load. */
    private static final int SKEW = 3 * CACHE_LINE;

    /** Something to do for a tile. */
    sealed interface Step permits Copying, Computing, SpanCopy {}

    /** A copy of so many positions along each axis. */
    @SuppressWarnings("ArrayRecordComponent") // Nothing compares it.
    record Copying(Place from, Place to, long[] extents) implements Step {}

    record Computing(Routine routine, Sweep sweep, List<Place> places, long axes) implements Step {}

    private final Kernels kernels;
    private final List<Node> nodes;
    private final Region region;
    private final Map<Integer, Place> results = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private long end = Frame.KERNEL_BYTES;

    /** Room that is kept for the worst case, and is unlikely to take any of the cache. */
    private long spare;

    TileLayout(Kernels kernels, List<Node> nodes, List<Pass> passes, Region region, long[] sizes) {
        this.kernels = kernels;
        this.nodes = nodes;
        this.region = region;
        placeLeaves(sizes);
        for (Pass pass : passes) {
            long[] extents = sizes.clone();
            for (int axis = 0; axis < extents.length; axis++) {
                extents[axis] = (pass.axes() >>> axis & 1) == 0 ? 1 : extents[axis];
            }
            add(pass, extents);
        }
    }

    List<Step> steps() {
        return steps;
    }

    /** The scratch memory that its buffers take. */
    long stagedBytes() {
        return end - Frame.KERNEL_BYTES;
    }

    /** Those of them that are in use. */
    long busyBytes() {
        return stagedBytes() - spare;
    }

    private void placeLeaves(long[] sizes) {
        List<Place> spanned = new ArrayList<>();
        for (int k = 0; k < nodes.size(); k++) {
            if (nodes.get(k).op() == Op.LEAF) {
                Place leaf = kernels.placeOf(region, nodes.get(k).first());
                boolean copies = spanned.size() < SpanCopy.MOST_LEAVES
                        && SpanCopy.suits(leaf, sizes, Extents.size(sizes, 0, sizes.length));
                results.put(k, copies ? leaf.copied() : leaf);
                if (copies) {
                    spanned.add(leaf);
                }
            }
        }
        if (!spanned.isEmpty()) {
            SpanCopy copy = new SpanCopy(spanned, sizes, end);
            steps.add(copy);
            end += copy.roomBytes();
            spare = copy.roomBytes() - copy.roomBytes() / spanned.size();
        }
    }

    private void add(Pass pass, long[] extents) {
        List<Place> given = new ArrayList<>();
        for (int input : pass.inputs()) {
            given.add(Objects.requireNonNull(results.get(input)));
        }
        boolean isLast = pass.outputs().getLast() == nodes.size() - 1;
        if (isLast) {
            given.add(kernels.placeOf(region, region.operands() - 1));
        }
        boolean wide = Routine.isWide(pass.instructions());
        int narrowest = kernels.narrowestPort(wide);
        int last = extents.length - 1;
        PassRows rows = new PassRows(extents, given, region.fewestColumns(), narrowest, last, false);
        // What later rows only repeat may lie in any order, so the few scales of many blocks can run along the blocks.
        if (!isLast && extents[last] == 1) {
            PassRows turned = new PassRows(
                    extents, given, region.fewestColumns(), narrowest, longestOf(extents), kernels.isNative() && !wide);
            rows = turned.columns >= SHORTEST_ROW && turned.staged() < rows.staged() ? turned : rows;
        }
        add(pass, rows, isLast);
    }

    private static int longestOf(long[] extents) {
        int longest = 0;
        for (int axis = 1; axis < extents.length; axis++) {
            longest = extents[axis] >= extents[longest] ? axis : longest;
        }
        return longest;
    }

    private void add(Pass pass, PassRows rows, boolean isLast) {
        List<Place> places = new ArrayList<>();
        List<Port> ports = new ArrayList<>();
        for (Place input : rows.given.subList(0, pass.inputs().size())) {
            Place place = rows.canRead(input) ? input : staged(rows, input);
            places.add(place);
            ports.add(place.port(rows.repeats(place)));
        }
        for (int output : pass.outputs()) {
            Place place = isLast
                    ? writable(rows, rows.given.getLast())
                    : buffer(
                            rows,
                            rows.extents,
                            pass.axes(),
                            Lowering.lanesOf(nodes.get(output).dtype()));
            results.put(output, rows.turned(place));
            places.add(place);
            ports.add(place.port(false));
        }
        steps.add(new Computing(new Routine(pass.instructions(), ports), rows.sweep(places), places, pass.axes()));
        if (isLast && places.getLast().operand() == Place.SCRATCH) {
            steps.add(new Copying(places.getLast(), rows.given.getLast(), rows.extents));
        }
    }

    private Place staged(PassRows rows, Place input) {
        long[] distinct = rows.distinctOf(input);
        Place staged =
                buffer(rows, distinct, input.axes(), wideEnough(input, rows.repeats(input) ? 1 : rows.narrowest));
        steps.add(new Copying(input, staged, distinct));
        return staged;
    }

    private Place writable(PassRows rows, Place target) {
        return rows.canWrite(target, kernels.key().inPlace())
                ? target
                : buffer(rows, rows.extents, -1, wideEnough(target, rows.narrowest));
    }

    private static DType wideEnough(Place place, int bytes) {
        return place.format().width() < bytes ? DType.INT32 : place.format().dtype();
    }

    private Place buffer(PassRows rows, long[] sizes, long axes, DType dtype) {
        long[] padded = rows.padded(sizes);
        long[] strides = Extents.rowMajor(padded, dtype.byteSize());
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = sizes[axis] == 1 ? 0 : strides[axis];
        }
        Place place = Place.inScratch(end, strides, axes, dtype);
        long bytes = Math.max(Extents.size(padded, 0, sizes.length), SHORTEST_ROW) * dtype.byteSize();
        end += Math.ceilDiv(bytes, CACHE_LINE) * CACHE_LINE + (bytes > SKEW ? SKEW : 0);
        return place;
    }
}
