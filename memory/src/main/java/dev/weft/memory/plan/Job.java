package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.kernel.Sides;
import dev.weft.views.index.IndexMap;
import org.jspecify.annotations.Nullable;

/** All that a plan depends on. Buffers and base offsets are left out: they are its arguments. */
public record Job(IndexMap source, IndexMap target, Format from, Format to, Sides sides, Engine engine) {
    /** The larger of the bytes read and the bytes written, as far as a long can say it. */
    public long byteSize() {
        int width = Math.max(from.width(), to.width());
        return Math.min(source.shape().size(), Long.MAX_VALUE / 16) * width;
    }

    /** The bytes read and written. A source that repeats counts once, and gaps count where they share cache lines. */
    long footprint() {
        long size = Math.min(source.shape().size(), Long.MAX_VALUE / 64);
        return Math.min(source.span(), 2 * size) * from.width() + size * to.width();
    }

    // Written out, so that the hash skips what rarely differs.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Job job
                && source.equals(job.source)
                && target.equals(job.target)
                && from.equals(job.from)
                && to.equals(job.to)
                && sides.equals(job.sides)
                && engine.equals(job.engine);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * source.hashCode() + target.hashCode())
                + 17 * from.dtype().hashCode()
                + to.dtype().hashCode();
    }
}
