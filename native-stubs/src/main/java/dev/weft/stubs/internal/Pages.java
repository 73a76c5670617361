package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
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

    /** Linked on first use. Addresses pass as longs: no segment stands behind them yet, or any more. */
    private static final class Libc {
        private static final MethodHandle MMAP =
                link("mmap", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
        private static final MethodHandle MADVISE = link("madvise", JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);
        private static final MethodHandle MUNMAP = link("munmap", JAVA_INT, JAVA_LONG, JAVA_LONG);

        private static MethodHandle link(String name, MemoryLayout result, MemoryLayout... arguments) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(
                    linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, arguments));
        }

        static long map(long length) {
            try {
                long address = (long) MMAP.invokeExact(0L, length, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0L);
                if (address != MAP_FAILED) {
                    // Only advice: a kernel that refuses it gives small pages.
                    int _ = (int) MADVISE.invokeExact(address, length, MADV_HUGEPAGE);
                }
                return address;
            } catch (Throwable e) {
                throw Downcalls.unchecked(e);
            }
        }

        static void unmap(long address, long length) {
            try {
                int _ = (int) MUNMAP.invokeExact(address, length);
            } catch (Throwable e) {
                throw Downcalls.unchecked(e);
            }
        }
    }
}
