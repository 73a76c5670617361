package dev.weft.views.index;

import dev.weft.views.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what recent steps made of strided views. A loop that builds the same small view on each turn then neither
 * simplifies it again nor compares it in full to find its plan.
 */
final class RecentSteps {
    private record Entry(IndexMap inner, Layout step, IndexMap result) {}

    /** So many bits of a hash pick a slot: room for a few steps for each plan that is remembered. */
    private static final int SLOT_BITS = 10;

    /** Racy but safe: an entry is immutable. */
    private static final @Nullable Entry[] ENTRIES = new Entry[1 << SLOT_BITS];

    private RecentSteps() {}

    static IndexMap simplify(IndexMap inner, Layout layer) {
        if (!(layer instanceof Step step) || !step.isLight() || !inner.isStrided()) {
            return Simplifier.simplify(inner, new Layout[] {layer});
        }
        int hash = 31 * (inner.hashCode() + Long.hashCode(inner.base())) + step.hashCode();
        int slot = (hash ^ hash >>> SLOT_BITS) & (ENTRIES.length - 1);
        Entry known = ENTRIES[slot];
        if (known != null && known.inner.isSameAs(inner) && known.step.equals(step)) {
            return known.result;
        }
        IndexMap result = Simplifier.simplify(inner, new Layout[] {layer});
        ENTRIES[slot] = new Entry(inner, step, result);
        return result;
    }
}
