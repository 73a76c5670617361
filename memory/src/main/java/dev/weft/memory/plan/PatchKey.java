package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Patch;
import org.jspecify.annotations.Nullable;

/** What a {@link CopyKey} says, of views that have no maps yet. Its plan counts from their origins. */
public record PatchKey(Patch source, Patch target, Format from, Format to, Sides sides, Settings settings) {
    // Written out, since the origins are arguments of the plan.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PatchKey key
                && source.isArrangedLike(key.source)
                && target.isArrangedLike(key.target)
                && from.equals(key.from)
                && to.equals(key.to)
                && sides.equals(key.sides)
                && settings.equals(key.settings);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * source.arrangementHash() + target.arrangementHash())
                + 17 * from.dtype().hashCode()
                + to.dtype().hashCode();
    }
}
