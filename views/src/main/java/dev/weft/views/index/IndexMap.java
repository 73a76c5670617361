package dev.weft.views.index;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simplified chain: the stages that take the row-major index of a position to the element behind it.
 *
 * <p>The stages count from a {@linkplain #base base}, which is no part of a map's identity. So the views of a sliding
 * crop are all equal, and share one plan.
 */
public final class IndexMap {
    private final Shape shape;
    private final List<Stage> stages;
    private final long base;
    private final long span;
    private final long sourceSize;
    private final Aliasing aliasing;
    private final boolean strided;
    private int hash;

    /** Racy but safe: it is immutable. */
    private @Nullable Patch patch;

    private IndexMap(Shape shape, List<Stage> stages, long base, long span, long sourceSize, Aliasing aliasing) {
        this.shape = shape;
        this.stages = stages;
        this.base = base;
        this.span = span;
        this.sourceSize = sourceSize;
        this.aliasing = aliasing;
        this.strided = stages.isEmpty() || (stages.size() == 1 && stages.getFirst() instanceof Strided);
    }

    public static IndexMap of(Layout layout) {
        return Layers.of(layout).simplified();
    }

    /** From stages that are listed innermost first, and grew from {@code before}. It may change the list. */
    static IndexMap of(Shape shape, List<Stage> folded, List<Stage> before, long sourceSize, Aliasing aliasing) {
        if (folded.isEmpty() || !(folded.getFirst() instanceof Strided innermost)) {
            long span = folded.isEmpty() ? shape.size() : sourceSize;
            return new IndexMap(shape, outermostFirst(folded, before), 0, span, sourceSize, aliasing);
        }
        long base = innermost.lowest();
        Strided moved = innermost.withOffset(innermost.offset() - base);
        if (moved.isIdentity()) {
            folded.removeFirst();
        } else {
            folded.set(0, moved);
        }
        return new IndexMap(shape, outermostFirst(folded, before), base, moved.highest() + 1, sourceSize, aliasing);
    }

    private static List<Stage> outermostFirst(List<Stage> stages, List<Stage> before) {
        if (stages.size() >= DeepStages.DEEP) {
            return DeepStages.of(stages.reversed(), before);
        }
        return stages.isEmpty()
                ? List.of()
                : stages.size() == 1 ? List.of(stages.getFirst()) : List.copyOf(stages.reversed());
    }

    /** The stages that a further step starts from. */
    List<Stage> shortestStages() {
        return stages instanceof DeepStages deep ? deep.shortened(shape.size(), span) : stages;
    }

    public Shape shape() {
        return shape;
    }

    /** The stages, outermost first. A dense view has none. */
    public List<Stage> stages() {
        return stages;
    }

    /** The element that the stages count from. The view reaches none before it. */
    public long base() {
        return base;
    }

    /** The view reaches no element at {@code base() + span()} or beyond. */
    public long span() {
        return span;
    }

    long sourceSize() {
        return sourceSize;
    }

    public Aliasing aliasing() {
        return aliasing;
    }

    /** Whether no two positions share an element. Users' layouts are asked on each call, since their tables may change. */
    public boolean isOneToOne() {
        if (aliasing != Aliasing.AS_DECLARED) {
            return aliasing == Aliasing.NONE;
        }
        for (Stage stage : stages) {
            if (stage instanceof Opaque opaque && !opaque.layout().isOneToOne()) {
                return false;
            }
        }
        return true;
    }

    /** Whether an offset and nested strides say all. */
    public boolean isStrided() {
        return strided;
    }

    /** Whether it holds no user's layout. */
    public boolean isBuiltIn() {
        for (int k = 0; k < stages.size(); k++) {
            if (stages.get(k) instanceof Opaque) {
                return false;
            }
        }
        return true;
    }

    /** Whether the maps are equal, and lie at the same place in the same source too. */
    boolean isSameAs(IndexMap other) {
        return base == other.base && sourceSize == other.sourceSize && equals(other);
    }

    /** The element behind a row-major index, base included, or {@link AxisMap#MASKED}. */
    public long elementAt(long index) {
        DeepStages.charge(stages, 1);
        long at = index;
        for (int k = 0; k < stages.size(); k++) {
            at = stages.get(k).apply(at);
            if (at == AxisMap.MASKED) {
                return at;
            }
        }
        return base + at;
    }

    /** What a masked row-major index reads as. */
    public Number fillAt(long index) {
        long at = index;
        for (Stage stage : stages) {
            long next = stage.apply(at);
            if (next == AxisMap.MASKED) {
                return stage.fillAt(at);
            }
            at = next;
        }
        throw new IllegalArgumentException("index " + index + " is not masked");
    }

    /**
     * One stride for each axis, counted from {@code elementAt(0)}, or null if the view is not that simple. An axis of
     * extent 1, and every axis of an empty view, has stride 0.
     */
    public long @Nullable [] strides() {
        long[] strides = new long[shape.rank()];
        if (shape.size() == 0) {
            return strides;
        }
        if (!strided) {
            return null;
        }
        Strided nested = stages.isEmpty()
                ? Strided.of(0, new long[] {shape.size()}, new long[] {1})
                : (Strided) stages.getFirst();
        int digit = nested.digits() - 1;
        long used = 1;
        for (int axis = strides.length - 1; axis >= 0; axis--) {
            if (shape.extent(axis) > 1) {
                strides[axis] = nested.stride(digit) * used;
                used *= shape.extent(axis);
                if (used == nested.extent(digit)) {
                    digit--;
                    used = 1;
                } else if (nested.extent(digit) % used != 0) {
                    return null;
                }
            }
        }
        return strides;
    }

    /** A map as two: from its positions to those of a dense intermediate, and from those to its elements. */
    public record Halves(IndexMap outer, IndexMap inner) {}

    /** The map cut below its outermost stage, if that is strided and lies over two or more remapped axes. */
    public @Nullable Halves cutAbovePads() {
        if (stages.size() < 3
                || !(stages.getFirst() instanceof Strided windows)
                || !(stages.get(1) instanceof Remapped pad)
                || !(stages.get(2) instanceof Remapped)) {
            return null;
        }
        Shape padded = Shape.of(pad.outer() * pad.map().extent() * pad.inner());
        return new Halves(
                of(shape, new ArrayList<>(List.of(windows)), List.of(), padded.size(), aliasing),
                new IndexMap(padded, List.copyOf(stages.subList(1, stages.size())), base, span, sourceSize, aliasing));
    }

    /** The view as a patch, or null if it has no stride for each axis. */
    @Nullable
    Patch patch() {
        Patch known = patch;
        long[] strides = known == null && strided ? strides() : null;
        if (strides != null) {
            known = Patch.of(shape, shape.size() == 0 ? 0 : elementAt(0), strides);
            patch = known;
        }
        return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof IndexMap map)
                || span != map.span
                || aliasing != map.aliasing
                || stages.size() != map.stages.size()
                || !shape.equals(map.shape)) {
            return false;
        }
        for (int k = 0; k < stages.size(); k++) {
            if (!stages.get(k).equals(map.stages.get(k))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = shape.hashCode();
            for (int k = 0; k < stages.size(); k++) {
                known = 31 * known + stages.get(k).hashCode();
            }
            hash = known;
        }
        return known;
    }

    @Override
    public String toString() {
        return shape + " through " + stages + " from " + base;
    }
}
