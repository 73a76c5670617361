package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux has such pages")
class HugePagesTest {
    private static final long HUGE_PAGE = 2 << 20;

    @Test
    void liveAsLongAsTheArena() throws IOException {
        MemorySegment segment;
        try (Arena arena = Arena.ofConfined()) {
            segment = HugePages.allocator(arena).allocate(3 * HUGE_PAGE + 1);
            assertEquals(0, segment.address() % HUGE_PAGE);
            assertEquals(3 * HUGE_PAGE + 1, segment.byteSize());
            assertEquals(0, segment.get(JAVA_BYTE, 3 * HUGE_PAGE));
            assertTrue(isAdvised(segment));
        }
        assertFalse(isAdvised(segment));
        assertThrows(IllegalStateException.class, () -> segment.get(JAVA_BYTE, 0));
    }

    @Test
    void holdLargeTensorsUnlessTheCollectorFreesThem() throws IOException {
        try (Arena arena = Arena.ofShared()) {
            assertTrue(
                    isAdvised(Tensor.allocate(arena, DType.FLOAT32, 2000, 2000).segment()));
            assertFalse(
                    isAdvised(Tensor.allocate(arena, DType.FLOAT32, 200, 200).segment()));
        }
        assertFalse(isAdvised(
                Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, 2000, 2000).segment()));
    }

    @Test
    void refuseAsTheArenaWould() {
        Arena arena = Arena.ofConfined();
        assertThrows(
                IllegalArgumentException.class, () -> HugePages.allocator(arena).allocate(-1));
        assertThrows(
                IllegalArgumentException.class, () -> HugePages.allocator(arena).allocate(8, 3));
        assertThrows(OutOfMemoryError.class, () -> HugePages.allocator(arena).allocate(1L << 60));
        arena.close();
        assertThrows(
                IllegalStateException.class, () -> HugePages.allocator(arena).allocate(HUGE_PAGE));
    }

    /** Whether the kernel lists a mapping at this address with the flag that {@code madvise} sets. */
    static boolean isAdvised(MemorySegment segment) throws IOException {
        boolean inside = false;
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            if (line.matches("[0-9a-f]+-[0-9a-f]+ .*")) {
                String[] range = line.split("[- ]", 3);
                inside = Long.parseUnsignedLong(range[0], 16) <= segment.address()
                        && segment.address() < Long.parseUnsignedLong(range[1], 16);
            } else if (inside && line.startsWith("VmFlags:")) {
                return line.contains(" hg");
            }
        }
        return false;
    }
}
