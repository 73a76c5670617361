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
    /** A chain up to this length is simplified by recursion, and its inner chains keep their maps. */
    private static final int SHORT = 32;

    private final @Nullable Layers inner;
    private final Layout layer;
    private final int length;
    private final Shape shape;
    private final Shape sourceShape;
    /** Racy but safe: the map is immutable, and it is either {@linkplain #keep kept} once or the same in any thread. */
    private @Nullable IndexMap simplified;
    /**
     * The long chain that this one extends, until this has a map of its own. {@link #inner} is a twin of it that never
     * gets a map, so a long chain does not keep the maps and tables of all the views before it.
     */
    private @Nullable Layers extended;

    /** Racy but safe: it is immutable. */
    private @Nullable Patch patch;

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

    /** Whether a layout may mask positions, as any user's may. */
    public static boolean masks(Layout layout) {
        if (!(layout instanceof Layers chain)) {
            return !(layout instanceof Step step) || step.masks();
        }
        for (Layers link = chain; link != null; link = link.inner) {
            if (masks(link.layer)) {
                return true;
            }
        }
        return false;
    }

    private Layers with(Layout outer) {
        if (!(outer instanceof Step step ? step.fits(shape) : shape.equals(outer.sourceShape()))) {
            throw new IllegalArgumentException(
                    "layout " + outer + " needs a source of shape " + outer.sourceShape() + ", not " + shape);
        }
        if (length <= SHORT) {
            return new Layers(this, outer);
        }
        Layers longer = new Layers(new Layers(inner, layer), outer);
        longer.extended = this;
        return longer;
    }

    /** The simplified chain. It is worked out once, and starts from the longest inner chain that has its own. */
    public IndexMap simplified() {
        IndexMap map = simplified;
        return map != null ? map : length <= SHORT ? simplifiedByRecursion() : simplifiedInALoop();
    }

    /** Whether the chain has not been used yet, and its {@link #patch} may need no map. */
    public boolean isFresh() {
        return simplified == null && patch == null && length <= SHORT && layer instanceof PatchStep;
    }

    /** The chain as a patch, or null if it is not that simple. */
    public @Nullable Patch patch() {
        Patch known = patch;
        if (known == null) {
            if (length <= SHORT && layer instanceof PatchStep step) {
                Patch under = inner == null ? null : inner.patch();
                if (inner != null && under == null) {
                    return null;
                }
                known = under == null ? step.alone() : step.over(under);
            }
            known = known != null ? known : simplified().patch();
            patch = known;
        }
        return known;
    }

    /** What the {@linkplain #simplified map} says of repeats. A fresh chain makes none for it. */
    public Aliasing aliasing() {
        if (!isFresh()) {
            return simplified().aliasing();
        }
        Aliasing own = ((Step) layer).aliasing();
        return inner == null ? own : own.or(inner.aliasing());
    }

    private IndexMap simplifiedByRecursion() {
        IndexMap before = inner == null ? null : inner.simplified();
        IndexMap map =
                before == null ? Simplifier.simplify(null, new Layout[] {layer}) : RecentSteps.simplify(before, layer);
        if (before != null && before.stages() instanceof DeepStages) {
            return keep(map);
        }
        simplified = map;
        return map;
    }

    private IndexMap simplifiedInALoop() {
        Deque<Layers> waiting = new ArrayDeque<>();
        Layers known = this;
        for (Layers before; (before = known.before()) != null; known = before) {
            waiting.push(known);
        }
        IndexMap map = known.simplified();
        while (!waiting.isEmpty()) {
            // Each map copies the list of stages, so the more there are, the fewer chains on the way get one.
            Layout[] layers = new Layout[Math.clamp(map.stages().size() / DeepStages.DEEP, 1, waiting.size())];
            for (int k = 0; k < layers.length; k++) {
                known = waiting.pop();
                layers[k] = known.layer;
            }
            map = known.keep(Simplifier.simplify(map, layers));
        }
        return map;
    }

    /** The chain to simplify this one from, or null if this is short or has its map. */
    private synchronized @Nullable Layers before() {
        return length <= SHORT || simplified != null ? null : extended != null ? extended : inner;
    }

    /** Two threads may shorten deep stages differently. The first has the say, so its map never changes. */
    private synchronized IndexMap keep(IndexMap map) {
        if (simplified == null) {
            simplified = map;
            extended = null;
        }
        return simplified;
    }

    @Override
    public List<Layout> layers() {
        Layout[] layers = new Layout[length];
        for (Layers link = this; link != null; link = link.inner) {
            layers[link.length - 1] = link.layer;
        }
        return List.of(layers);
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
                    return Positions.fillAt(link.layer, at);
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
