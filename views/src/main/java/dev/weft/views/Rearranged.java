package dev.weft.views;

import dev.weft.views.index.Aliasing;
import dev.weft.views.index.Limits;
import dev.weft.views.index.RowMajor;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of einops, resolved against a shape. It is one step from row-major indices to row-major indices, so no
 * shape ever holds the split axes, and they may be more than a rank allows.
 */
final class Rearranged implements Step {
    enum Verb {
        REARRANGE,
        REPEAT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Resolved(Verb verb, String pattern, Map<String, Number> sizes, Rearranged layout) {}

    /** So many bits of a hash pick a slot: room for a few shapes for each pattern that is remembered. */
    private static final int SLOT_BITS = 10;

    /** Racy but safe: an entry never changes. */
    private static final @Nullable Resolved[] RECENT = new Resolved[1 << SLOT_BITS];

    private final Shape sourceShape;
    private final Shape shape;
    private final Strided strides;
    private final String call;
    private final int hash;

    private Rearranged(Shape sourceShape, Shape shape, Strided strides, String call) {
        this.sourceShape = sourceShape;
        this.shape = shape;
        this.strides = strides;
        this.call = call;
        this.hash = 31 * shape.hashCode() + strides.hashCode();
    }

    /** The step for a call. Recent calls are remembered, since a loop makes the same one on each turn. */
    static Rearranged of(Viewable<?> subject, Verb verb, String pattern, Map<String, ? extends Number> sizes) {
        Shape source = subject.shape();
        int hash = 31 * (31 * pattern.hashCode() + source.hashCode()) + sizes.hashCode();
        int slot = (hash ^ hash >>> SLOT_BITS) & (RECENT.length - 1);
        Resolved known = RECENT[slot];
        if (known != null
                && known.verb == verb
                && known.pattern.equals(pattern)
                && known.layout.sourceShape.equals(source)
                && sizes.equals(known.sizes)) {
            return known.layout;
        }
        // Sorted, because the order of Map.of differs from run to run, and messages should not.
        Map<String, Number> sorted = new TreeMap<>(sizes);
        Rearranged layout = resolve(subject, verb, pattern, sorted);
        if (pattern.length() <= Limits.LONGEST_REMEMBERED) {
            RECENT[slot] = new Resolved(verb, pattern, Map.copyOf(sorted), layout);
        }
        return layout;
    }

    private static Rearranged resolve(Viewable<?> subject, Verb verb, String pattern, Map<String, Number> sizes) {
        Object[] arguments = sizes.isEmpty() ? new Object[] {pattern} : new Object[] {pattern, sizes};
        try {
            PatternResolver resolver = new PatternResolver(PatternParser.parse(pattern), verb, subject.shape(), sizes);
            String call = verb + "(" + Refusal.listed(arguments) + ")";
            return new Rearranged(subject.shape(), resolver.shape(), resolver.strides(), call);
        } catch (IllegalArgumentException e) {
            throw Refusal.of(e, subject, verb.toString(), arguments);
        }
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
        RowMajor.position(sourceShape, strides.apply(RowMajor.index(shape, position)), source);
    }

    @Override
    public void addTo(Simplifier simplifier) {
        simplifier.add(strides);
    }

    @Override
    public Aliasing aliasing() {
        return shape.size() > sourceShape.size() ? Aliasing.CERTAIN : Aliasing.NONE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Rearranged that
                        && sourceShape.equals(that.sourceShape)
                        && shape.equals(that.shape)
                        && strides.equals(that.strides));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return call;
    }
}
