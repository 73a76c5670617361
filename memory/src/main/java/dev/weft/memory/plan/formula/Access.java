package dev.weft.memory.plan.formula;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** All that a plan knows of one operand. Its buffer and its base offset are arguments. */
public record Access(
        IndexMap map,
        Format format,
        int unit,
        Class<? extends MemorySegment> kind,
        boolean showsEntries,
        boolean isTrue) {
    static Access of(Operand operand) {
        MemorySegment segment = operand.segment();
        return new Access(
                operand.map(),
                operand.format(),
                operand.unit(),
                segment.getClass(),
                SegmentKinds.showsEntries(segment),
                Expression.isTrue(operand));
    }

    boolean matches(Operand operand) {
        MemorySegment segment = operand.segment();
        return kind == segment.getClass()
                && unit == operand.unit()
                && format.equals(operand.format())
                && showsEntries == SegmentKinds.showsEntries(segment)
                && isTrue == Expression.isTrue(operand)
                && map.equals(operand.map());
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Access access
                && kind == access.kind
                && unit == access.unit
                && format.equals(access.format)
                && showsEntries == access.showsEntries
                && isTrue == access.isTrue
                && map.equals(access.map);
    }

    @Override
    public int hashCode() {
        return 31 * map.hashCode() + format.hashCode();
    }
}
