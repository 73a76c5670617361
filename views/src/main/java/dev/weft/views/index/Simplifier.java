package dev.weft.views.index;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Folds the layers of a chain, from the innermost outward, into as few stages as it can. */
public final class Simplifier {
    /** Innermost first. */
    private final List<Stage> stages = new ArrayList<>(4);

    private Simplifier() {}

    /** The map of {@code layers}, innermost first, on top of a chain that is simplified already. */
    static IndexMap simplify(@Nullable IndexMap inner, Layout[] layers) {
        Simplifier simplifier = new Simplifier();
        Aliasing aliasing = Aliasing.NONE;
        Shape shape = null;
        long sourceSize = -1;
        List<Stage> before = List.of();
        if (inner != null) {
            before = inner.shortestStages();
            simplifier.resume(inner, before);
            aliasing = inner.aliasing();
            sourceSize = inner.sourceSize();
        }
        for (Layout layer : layers) {
            shape = layer.shape();
            sourceSize = sourceSize < 0 ? layer.sourceShape().size() : sourceSize;
            aliasing = aliasing.or(layer instanceof Step step ? step.aliasing() : Aliasing.AS_DECLARED);
            if (shape.size() == 0) {
                // No position of any later layer gets this far.
                simplifier.stages.clear();
            } else if (layer instanceof Step step) {
                step.addTo(simplifier);
            } else {
                simplifier.add(new Opaque(layer));
            }
        }
        return IndexMap.of(Objects.requireNonNull(shape), simplifier.stages, before, sourceSize, aliasing);
    }

    /** Starts from a map's base, and from its stages, outermost first. Only the innermost can fold any further. */
    private void resume(IndexMap map, List<Stage> known) {
        if (map.base() != 0) {
            add(Strided.of(map.base(), new long[] {map.span()}, new long[] {1}));
        }
        if (!known.isEmpty()) {
            add(known.getLast());
        }
        for (int k = known.size() - 2; k >= 0; k--) {
            stages.add(known.get(k));
        }
    }

    /** These stages, innermost first, with the neighbours folded that can be. */
    static List<Stage> joined(List<Stage> stages) {
        Simplifier simplifier = new Simplifier();
        stages.forEach(simplifier::add);
        return simplifier.stages;
    }

    /** Adds a stage outside all the others. */
    public void add(Stage stage) {
        if (stage instanceof Xored xored && cancels(xored)) {
            return;
        }
        if (!(stage instanceof Strided strided)) {
            stages.add(stage);
            return;
        }
        while (!stages.isEmpty() && stages.getLast() instanceof Strided inner) {
            Strided folded = inner.digits() == 1 ? strided.over(inner) : compose(inner, strided);
            if (folded == null) {
                strided = stages.size() == 1 ? trim(inner, strided) : strided;
                break;
            }
            stages.removeLast();
            strided = folded;
        }
        if (!strided.isIdentity()) {
            stages.add(strided);
        }
    }

    /**
     * Cuts the only stage to the values of its first digits that the next one reaches, and returns that one anew. Views that
     * differ by such values, as the rows of a table do, then differ in their base alone.
     */
    private Strided trim(Strided inner, Strided outer) {
        for (long count = 1; count == 1 && inner.digits() > 1; ) {
            long period = inner.period();
            long first = outer.lowest() / period;
            count = outer.highest() / period - first + 1;
            inner = inner.narrowed(first, count);
            outer = outer.withOffset(outer.offset() - first * period);
        }
        stages.set(0, inner);
        return outer;
    }

    /** An xor undoes an equal one, which this then removes. */
    private boolean cancels(Xored xored) {
        for (int k = stages.size() - 1;
                k >= 0 && stages.get(k) instanceof Xored last && last.commutesWith(xored);
                k--) {
            if (last.control() == xored.control() && last.changed() == xored.changed()) {
                stages.remove(k);
                return true;
            }
        }
        return false;
    }

    /** The strides that map through {@code outer} and then {@code inner}, or null if a digit would carry. */
    public static @Nullable Strided compose(Strided inner, Strided outer) {
        long period = inner.period();
        boolean isRun = outer.digits() == 1 && outer.stride(0) == 1 && inner.digits() > 0;
        if (isRun && outer.offset() % period == 0 && outer.extent(0) % period == 0) {
            // Whole rows, as a loop over a table asks for them, need no cutting.
            return inner.narrowed(outer.offset() / period, outer.extent(0) / period);
        }
        List<Box> boxes = Cutter.through(inner, List.of(Box.of(outer)), 1);
        return boxes == null ? null : boxes.getFirst().sourceStrides();
    }
}
