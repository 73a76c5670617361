package dev.weft.views.index;

import dev.weft.views.Chain;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A chain as a list linked from its outermost layer inward. Adding a layer shares the rest, and every walk is a loop.
 * Its methods are the plain evaluation that each plan must agree with.
 */
public final class Layers implements Chain {
    /** A chain up to this length is simplified a layer at a time, by recursion. */
    private static final int SHORT = 8;

    private final @Nullable Layers inner;
    private final Layout layer;
    private final int length;
    private final Shape shape;
    private final Shape sourceShape;
    /** Racy but safe: the map is immutable, and any two results are equal. */
    private @Nullable IndexMap simplified;

    private Layers(@Nullable Layers inner, Layout layer) {
        this.inner = inner;
        this.layer = layer;
        this.length = inner == null ? 1 : inner.length + 1;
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
            map = inner != null && length <= SHORT
                    ? RecentSteps.simplify(inner.simplified(), layer)
                    : simplifiedAtOnce();
            simplified = map;
        }
        return map;
    }

    private IndexMap simplifiedAtOnce() {
        IndexMap known = null;
        int count = 0;
        for (Layers link = this; link != null && (known = link.simplified) == null; link = link.inner) {
            count++;
        }
        return known != null && count == 0 ? known : Simplifier.simplify(known, outermost(count));
    }

    @Override
    public List<Layout> layers() {
        return List.of(outermost(length));
    }

    /** So many of the outer layers, innermost first. */
    private Layout[] outermost(int count) {
        Layout[] layers = new Layout[count];
        int left = count;
        for (Layers link = this; link != null && left > 0; link = link.inner) {
            layers[--left] = link.layer;
        }
        return layers;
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
