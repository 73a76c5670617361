package dev.weft.stubs.internal;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/**
 * Linux's calls for anonymous mappings. They take integers alone and ignore further arguments, so they go through the kernels'
 * downcall, and a fresh JVM links no other. Addresses pass as numbers: no segment stands behind them yet, or any more.
 */
final class Libc {
    static final long MAP_FAILED = -1;

    private static final int PROT_READ_WRITE = 0x3;
    private static final int PROT_READ_EXEC = 0x5;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_HUGEPAGE = 14;

    private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
    private static final MemorySegment MMAP = LIBC.findOrThrow("mmap");
    private static final MemorySegment MADVISE = LIBC.findOrThrow("madvise");
    private static final MemorySegment MPROTECT = LIBC.findOrThrow("mprotect");
    private static final MemorySegment MUNMAP = LIBC.findOrThrow("munmap");

    private Libc() {}

    static long map(long length) {
        return call(MMAP, 0, length, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1);
    }

    /** Only advice: a kernel that refuses it gives small pages. */
    static void adviseHugePages(long address, long length) {
        call(MADVISE, address, length, MADV_HUGEPAGE, 0, 0);
    }

    /** Returns whether the pages may now be run. They can then no longer be written. */
    static boolean makeExecutable(long address, long length) {
        return (int) call(MPROTECT, address, length, PROT_READ_EXEC, 0, 0) == 0;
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
