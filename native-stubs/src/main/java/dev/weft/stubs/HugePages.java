package dev.weft.stubs;

import dev.weft.stubs.internal.Pages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Memory on huge pages, which spares large transposes and gathers most of their TLB misses. {@code Tensor.allocate}
 * asks for them by itself; this is for segments of your own.
 */
public final class HugePages {
    private HugePages() {}

    /**
     * Returns an allocator of zeroed segments that live as long as the arena. Each takes whole pages of 2 MiB, so use
     * it for large ones.
     *
     * <p>The arena itself allocates where huge pages cannot be asked for: anywhere but on Linux on x86-64 or AArch64, without native
     * access, and if it is an automatic arena or one of your own, which must account for its memory.
     */
    public static SegmentAllocator allocator(Arena arena) {
        return (byteSize, byteAlignment) -> {
            MemorySegment huge = Pages.allocate(arena, byteSize, byteAlignment);
            return huge != null ? huge : arena.allocate(byteSize, byteAlignment);
        };
    }
}
