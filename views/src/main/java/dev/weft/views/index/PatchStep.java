package dev.weft.views.index;

import org.jspecify.annotations.Nullable;

/** A step that can work out its {@link Patch} without the simplifier. */
public interface PatchStep extends Step {
    /** This step on top of a patch, or null if the simplifier must say. */
    @Nullable
    Patch over(Patch inner);

    /** The same for the innermost layer of a chain. */
    default @Nullable Patch alone() {
        return null;
    }
}
