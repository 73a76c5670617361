package dev.weft.memory.kernel;

import java.lang.foreign.MemorySegment;

/**
 * The classes of the two segments. A kernel casts to them first, so the JIT knows how to reach the memory whatever
 * other kinds of segment have passed through the JDK's shared code.
 */
public record Sides(Class<? extends MemorySegment> source, Class<? extends MemorySegment> target) {
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

    public static Sides of(MemorySegment source, MemorySegment target) {
        return new Sides(source.getClass(), target.getClass());
    }

    public Sides fromNative() {
        return new Sides(NATIVE, target);
    }

    public Sides toNative() {
        return new Sides(source, NATIVE);
    }

    public boolean matches(MemorySegment from, MemorySegment to) {
        return from.getClass() == source && to.getClass() == target;
    }

    /** Whether either side is a Java array. */
    public boolean onHeap() {
        return !isNative(source) || !isNative(target);
    }

    /** Whether either side is a mapped file, and so may wait for a disk. */
    public boolean mapped() {
        return isMapped(source) || isMapped(target);
    }

    private static boolean isMapped(Class<?> side) {
        return side != NATIVE && isNative(side);
    }

    static boolean isNative(Class<?> side) {
        return NATIVE.isAssignableFrom(side);
    }
}
