package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.SegmentKinds;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The {@linkplain SegmentKinds kinds} of a copy's two segments.
 *
 * @param readsEntries whether the source {@linkplain SegmentKinds#showsEntries shows the entries} of an array, and every
 *     element starts at one
 * @param writesEntries the same for the target
 */
public record Sides(
        Class<? extends MemorySegment> source,
        Class<? extends MemorySegment> target,
        boolean readsEntries,
        boolean writesEntries) {
    /** For elements that are no narrower than the entries. */
    public static Sides of(MemorySegment source, MemorySegment target) {
        return new Sides(
                source.getClass(),
                target.getClass(),
                SegmentKinds.showsEntries(source),
                SegmentKinds.showsEntries(target));
    }

    public Sides forWidths(int read, int written) {
        boolean reads = readsEntries && read >= SegmentKinds.entryWidth(source);
        boolean writes = writesEntries && written >= SegmentKinds.entryWidth(target);
        return reads == readsEntries && writes == writesEntries ? this : new Sides(source, target, reads, writes);
    }

    public Sides fromNative() {
        return new Sides(SegmentKinds.NATIVE, target, false, writesEntries);
    }

    public Sides toNative() {
        return new Sides(source, SegmentKinds.NATIVE, readsEntries, false);
    }

    /** Whether kernels for these sides can take these segments. */
    public boolean matches(MemorySegment from, MemorySegment to) {
        return from.getClass() == source
                && to.getClass() == target
                && (!readsEntries || SegmentKinds.showsEntries(from))
                && (!writesEntries || SegmentKinds.showsEntries(to));
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sides sides
                && source == sides.source
                && target == sides.target
                && readsEntries == sides.readsEntries
                && writesEntries == sides.writesEntries;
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
