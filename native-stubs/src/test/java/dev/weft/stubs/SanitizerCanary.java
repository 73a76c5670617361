package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** Proves that the sanitized run would notice a stray read in a kernel. Only that run includes this class. */
class SanitizerCanary {
    @Test
    void aSegmentThatOverstatesItsSizeIsCaught() throws Exception {
        Child child = Child.run(Child.java("--enable-native-access=ALL-UNNAMED", Overreads.class));
        assertNotEquals(0, child.status(), child.output());
        assertTrue(child.output().matches("(?s).*AddressSanitizer: heap-buffer-overflow.*libweft.*"), child.output());
    }

    static final class Overreads {
        private Overreads() {}

        public static void main(String[] args) {
            Grid grid = new Grid(Loop.ONCE, Loop.of(2, 64, 64));
            MemorySegment source = Arena.global().allocate(96).reinterpret(128);
            StubsLoader.stubs(Settings.current())
                    .copier(64, grid, false)
                    .run(source, 0, Arena.global().allocate(128), 0, grid);
        }
    }
}
