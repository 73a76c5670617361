package dev.weft.stubs.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import org.jspecify.annotations.Nullable;

/** Anonymous mappings that are advised to be huge pages before anything touches them. */
public final class Pages {
    private static final long HUGE_PAGE = 2 << 20;

    private static final int PROT_READ_WRITE = 0x3;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_HUGEPAGE = 14;
    private static final long MAP_FAILED = -1;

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
        if (mapped == MAP_FAILED) {
            return null;
        }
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

    /**
     * These take integers alone and ignore further arguments, so they go through the kernels' downcall, and a fresh JVM
     * links no other. Addresses pass as numbers: no segment stands behind them yet, or any more.
     */
    private static final class Libc {
        private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
        private static final MemorySegment MMAP = LIBC.findOrThrow("mmap");
        private static final MemorySegment MADVISE = LIBC.findOrThrow("madvise");
        private static final MemorySegment MUNMAP = LIBC.findOrThrow("munmap");

        static long map(long length) {
            long address = call(MMAP, 0, length, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1);
            if (address != MAP_FAILED) {
                // Only advice: a kernel that refuses it gives small pages.
                call(MADVISE, address, length, MADV_HUGEPAGE, 0, 0);
            }
            return address;
        }

        static void unmap(long address, long length) {
            call(MUNMAP, address, length, 0, 0, 0);
        }

        private static long call(MemorySegment function, long a, long b, long c, long d, long e) {
            return Downcalls.call(
                    function,
                    MemorySegment.ofAddress(a),
                    b,
                    MemorySegment.ofAddress(c),
                    d,
                    MemorySegment.ofAddress(e),
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0);
        }
    }
}
