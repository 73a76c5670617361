package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Coordinates;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Box;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the positions of a formula into {@link Region}s, for one operand without strides after another. Until its turn, such
 * an operand's place in a region is that of its row-major indices.
 */
public final class Cover {
    /** Enough for a stencil of seven by seven, or of three by three by three. */
    private static final int MOST_REGIONS = 64;

    private Cover() {}

    /** For the leaves and then the target, which are not empty. Null if they need a table, or too many regions. */
    public static @Nullable List<Region> of(List<Operand> operands) {
        long[] extents = operands.getLast().shape().toArray();
        long[] offsets = new long[operands.size()];
        long[][] strides = new long[operands.size()][];
        for (int k = 0; k < offsets.length; k++) {
            Operand operand = operands.get(k);
            offsets[k] = operand.hasStrides() ? operand.origin() - operand.base() : 0;
            strides[k] = operand.hasStrides() ? operand.byteStrides() : Extents.rowMajor(extents, 1);
        }
        List<Region> regions = List.of(new Region(extents, offsets, strides, new Number[offsets.length]));
        for (int k = offsets.length - 1; k >= 0; k--) {
            if (!operands.get(k).hasStrides()) {
                List<Region> finer = new ArrayList<>();
                for (Region region : regions) {
                    if (!cut(region, k, operands.get(k), finer)) {
                        return null;
                    }
                }
                regions = finer;
            }
        }
        return regions;
    }

    /** Adds the parts of a region in which an operand is plain. What the target masks is left out. */
    private static boolean cut(Region region, int index, Operand operand, List<Region> parts) {
        Shape shape = Shape.of(region.extents());
        long[] spacing = Coordinates.spacingOf(region.extents());
        if (spacing == null || parts.size() >= MOST_REGIONS) {
            return false;
        }
        Operand view = operand.reshape(operand.size())
                .view(Layout.strided(shape, region.strides(index), region.offset(index)));
        List<Box> boxes =
                Box.cover(view.map(), IndexMap.of(Layout.strided(shape, spacing, 0)), MOST_REGIONS - parts.size());
        if (boxes == null) {
            return false;
        }
        for (Box box : boxes) {
            List<Loop> loops = box.merged().loops();
            long[] counts = new long[loops.size()];
            long[] own = new long[loops.size()];
            List<long[]> steps = new ArrayList<>();
            for (int k = 0; k < counts.length; k++) {
                if (!loops.get(k).isEven()) {
                    return false;
                }
                counts[k] = loops.get(k).extent();
                own[k] = box.fill() == null ? loops.get(k).source().step() * operand.unit() : 0;
                steps.add(Coordinates.of(loops.get(k).target().step(), spacing));
            }
            if (box.fill() == null || index < region.operands() - 1) {
                long offset = view.base() - operand.base() + box.source() * operand.unit();
                parts.add(region.part(Coordinates.of(box.target(), spacing), counts, steps)
                        .with(index, offset, own, box.fill()));
            }
        }
        return true;
    }
}
