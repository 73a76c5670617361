package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.SegmentKinds;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The {@linkplain SegmentKinds kinds} of a copy's two segments. */
public record Sides(Class<? extends MemorySegment> source, Class<? extends MemorySegment> target) {
    public static Sides of(MemorySegment source, MemorySegment target) {
        return new Sides(source.getClass(), target.getClass());
    }

    public Sides fromNative() {
        return new Sides(SegmentKinds.NATIVE, target);
    }

    public Sides toNative() {
        return new Sides(source, SegmentKinds.NATIVE);
    }

    public boolean matches(MemorySegment from, MemorySegment to) {
        return from.getClass() == source && to.getClass() == target;
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sides sides && source == sides.source && target == sides.target;
    }

    @Override
    public int hashCode() {
        return 31 * source.hashCode() + target.hashCode();
    }

    public boolean readsFile() {
        return SegmentKinds.isMapped(source);
    }

    public boolean writesFile() {
        return SegmentKinds.isMapped(target);
    }
}
