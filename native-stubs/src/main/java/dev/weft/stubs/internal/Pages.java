package dev.weft.stubs.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Anonymous mappings that are advised to be huge pages before anything touches them. */
public final class Pages {
    private static final long HUGE_PAGE = 2 << 20;

    private static final boolean USABLE = Platform.obstacle() == null;
    private static final Class<?> JDK_ARENA = Arena.ofAuto().getClass();

    private Pages() {}

    /** Null if the arena should allocate, or refuse, by itself. */
    public static @Nullable MemorySegment allocate(Arena arena, long byteSize, long byteAlignment) {
        boolean sane =
                byteSize > 0 && byteSize < Long.MAX_VALUE / 2 && byteAlignment > 0 && HUGE_PAGE % byteAlignment == 0;
        if (!USABLE || !sane || accountsForItself(arena)) {
            return null;
        }
        // One page more, since a mapping need not start on a huge one. What is never touched costs nothing.
        long length = (Math.ceilDiv(byteSize, HUGE_PAGE) + 1) * HUGE_PAGE;
        long mapped = Libc.map(length);
        if (mapped == Libc.MAP_FAILED) {
            return null;
        }
        Libc.adviseHugePages(mapped, length);
        try {
            MemorySegment whole =
                    MemorySegment.ofAddress(mapped).reinterpret(length, arena, _ -> Libc.unmap(mapped, length));
            return whole.asSlice(Math.floorMod(-mapped, HUGE_PAGE), byteSize);
        } catch (IllegalStateException | WrongThreadException e) {
            Libc.unmap(mapped, length);
            throw e;
        }
    }

    /** The collector frees an automatic arena in time only if it knows how much that holds. A user's may count too. */
    private static boolean accountsForItself(Arena arena) {
        return arena.getClass() != JDK_ARENA || Foreign.isAutomatic(arena.scope());
    }
}
