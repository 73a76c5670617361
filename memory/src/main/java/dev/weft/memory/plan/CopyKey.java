package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.IndexMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan depends on. Buffers and base offsets are left out: they are its arguments.
 *
 * @param fromUnit the bytes in which the source's map counts
 * @param toUnit the same for the target
 */
public record CopyKey(
        IndexMap source,
        IndexMap target,
        Format from,
        Format to,
        int fromUnit,
        int toUnit,
        Sides sides,
        Settings settings) {
    public static CopyKey of(Operand source, Operand target, Settings settings) {
        Sides sides = Sides.of(source.segment(), target.segment());
        return new CopyKey(
                source.map(),
                target.map(),
                source.format(),
                target.format(),
                source.unit(),
                target.unit(),
                sides,
                settings);
    }

    /** The larger of the bytes read and the bytes written, as far as a long can say it. */
    public long byteSize() {
        int width = Math.max(from.width(), to.width());
        return Math.min(source.shape().size(), Long.MAX_VALUE / width) * width;
    }

    /** The bytes read and written. A source that repeats counts once, and gaps count where they share cache lines. */
    long footprint() {
        long size = Math.min(source.shape().size(), Long.MAX_VALUE / 64);
        return Math.min(source.span(), 2 * size * from.width() / fromUnit) * fromUnit + size * to.width();
    }

    // Written out, so that the hash skips what rarely differs.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CopyKey key
                && source.equals(key.source)
                && target.equals(key.target)
                && from.equals(key.from)
                && to.equals(key.to)
                && fromUnit == key.fromUnit
                && toUnit == key.toUnit
                && sides.equals(key.sides)
                && settings.equals(key.settings);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * source.hashCode() + target.hashCode())
                + 17 * from.dtype().hashCode()
                + to.dtype().hashCode();
    }
}
