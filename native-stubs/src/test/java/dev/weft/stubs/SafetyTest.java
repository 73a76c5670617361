package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Whatever a planner asks for, nothing reaches C that could touch memory it must not. */
@ExtendWith(NeedsStubs.class)
class SafetyTest {
    private final Grid grid = new Grid(Loop.of(4, -256, 128), Loop.of(2, 128, 64));
    private final Kernel copier = StubsLoader.stubs(Settings.current()).copier(64, grid, true);
    private final MemorySegment source = Arena.ofAuto().allocate(960);
    private final MemorySegment target = Arena.ofAuto().allocate(512);

    @Test
    void refusesAGridThatIsOneByteOutside() {
        copier.run(source, 768, target, 0, grid);
        assertThrows(IndexOutOfBoundsException.class, () -> copier.run(source, 767, target, 0, grid));
        assertThrows(IndexOutOfBoundsException.class, () -> copier.run(source, 769, target, 0, grid));
        assertThrows(IndexOutOfBoundsException.class, () -> copier.run(source, 768, target, 1, grid));
        assertThrows(IllegalArgumentException.class, () -> copier.run(source, 768, target.asReadOnly(), 0, grid));
    }

    @Test
    void refusesRowsThatAreOneByteOutside() {
        RowKernel kernel = StubsLoader.stubs(Settings.current()).indexer(Action.TAKE, DType.INT8, 64, 4, false);
        RowKernel.Rows rows = new RowKernel.Rows(source, Arena.ofAuto().allocate(32), target, 15, 64, 64, 0, 960);
        kernel.move(rows, 0, 0, 0, 8);
        assertThrows(IndexOutOfBoundsException.class, () -> kernel.move(rows, 1, 0, 0, 8));
        assertThrows(IndexOutOfBoundsException.class, () -> kernel.move(rows, 0, 1, 0, 8));
        assertThrows(IndexOutOfBoundsException.class, () -> kernel.move(rows, 0, 0, 1, 8));
    }

    @Test
    void throwsTheJdksExceptionsForAClosedArenaAndTheWrongThread() {
        MemorySegment confined;
        try (Arena arena = Arena.ofConfined()) {
            confined = arena.allocate(512);
            CompletableFuture.runAsync(
                            () -> assertThrows(
                                    WrongThreadException.class, () -> copier.run(source, 768, confined, 0, grid)),
                            task -> Thread.ofPlatform().start(task))
                    .join();
        }
        assertThrows(IllegalStateException.class, () -> copier.run(source, 768, confined, 0, grid));
    }
}
