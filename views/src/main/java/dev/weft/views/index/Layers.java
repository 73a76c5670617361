package dev.weft.views.index;

import dev.weft.views.Chain;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A chain as a list linked from its outermost layer inward. Adding a layer shares the rest, and every walk is a loop.
 * Its methods are the plain evaluation that each plan must agree with.
 */
public final class Layers implements Chain {
    private final @Nullable Layers inner;
    private final Layout layer;
    private final Shape shape;
    private final Shape sourceShape;
    /** Racy but safe: the map is immutable, and any two results are equal. */
    private @Nullable IndexMap simplified;

    private Layers(@Nullable Layers inner, Layout layer) {
        this.inner = inner;
        this.layer = layer;
        this.shape = layer.shape();
        this.sourceShape = inner == null ? layer.sourceShape() : inner.sourceShape;
    }

    /** The layout as a chain, if need be of one layer. */
    public static Layers of(Layout layout) {
        return layout instanceof Layers layers ? layers : new Layers(null, layout);
    }

    public static Layers of(Layout inner, Layout outer) {
        Layers chain = of(inner);
        if (!(outer instanceof Layers layers)) {
            return chain.with(outer);
        }
        for (Layout layer : layers.layers()) {
            chain = chain.with(layer);
        }
        return chain;
    }

    private Layers with(Layout outer) {
        if (!(outer instanceof Step step ? step.fits(shape) : shape.equals(outer.sourceShape()))) {
            throw new IllegalArgumentException(
                    "layout " + outer + " needs a source of shape " + outer.sourceShape() + ", not " + shape);
        }
        return new Layers(this, outer);
    }

    /** The simplified chain. It is worked out once, and starts from the longest inner chain that has its own. */
    public IndexMap simplified() {
        IndexMap map = simplified;
        if (map == null) {
            Deque<Layout> pending = new ArrayDeque<>(4);
            IndexMap known = null;
            for (Layers link = this; link != null && (known = link.simplified) == null; link = link.inner) {
                pending.push(link.layer);
            }
            map = Simplifier.simplify(known, pending);
            simplified = map;
        }
        return map;
    }

    @Override
    public List<Layout> layers() {
        Deque<Layout> layers = new ArrayDeque<>();
        for (Layers link = this; link != null; link = link.inner) {
            layers.push(link.layer);
        }
        return List.copyOf(layers);
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public Shape sourceShape() {
        return sourceShape;
    }

    @Override
    public void toSource(long[] position, long[] source) {
        toSourceChecked(position, source);
    }

    @Override
    public boolean isInBounds(long[] position) {
        return shape.contains(position) && walk(position, null) == null;
    }

    @Override
    public boolean toSourceChecked(long[] position, long[] source) {
        return shape.contains(position) && walk(position, source) == null;
    }

    @Override
    public Number fillAt(long[] position) {
        Number fill = shape.contains(position) ? walk(position, null) : null;
        return fill == null ? Chain.super.fillAt(position) : fill;
    }

    /** Maps a position through every layer. Returns the fill of the first that masks it, or null if none does. */
    private @Nullable Number walk(long[] position, long @Nullable [] source) {
        try (Positions spare = Positions.borrow()) {
            long[] at = position;
            for (Layers link = this; link != null; link = link.inner) {
                long[] next = spare.next(link.layer.sourceShape().rank());
                if (!Positions.map(link.layer, at, next)) {
                    return link.layer.fillAt(at);
                }
                at = next;
            }
            if (source != null) {
                System.arraycopy(at, 0, source, 0, at.length);
            }
            return null;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Layers chain && layers().equals(chain.layers()));
    }

    @Override
    public int hashCode() {
        return layers().hashCode();
    }

    @Override
    public String toString() {
        return layers().stream().map(Layout::toString).collect(Collectors.joining(".", sourceShape + ".", ""));
    }
}
