package dev.weft.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Replays the seeds, with every past find among them, and shows that the harness notices a fault. */
class SeedsTest {
    private final Refusals refusals = new Refusals(new byte[0]);

    @TempDir
    Path folder;

    @TestFactory
    List<DynamicContainer> everySeedHasItsOutcome() throws IOException {
        List<DynamicContainer> targets = new ArrayList<>();
        for (String name : Target.NAMES) {
            Target target = Target.named(name, Files.createDirectory(folder.resolve(name)));
            List<Seed> seeds = Seed.of(target, Path.of("seeds", name + ".txt"));
            assertEquals(2, seeds.stream().map(Seed::accepted).distinct().count(), name + " needs both outcomes");
            targets.add(dynamicContainer(name, seeds.stream().map(seed -> replay(target, seed))));
        }
        return targets;
    }

    private static DynamicTest replay(Target target, Seed seed) {
        return dynamicTest(
                seed.toString(), () -> assertEquals(seed.accepted(), target.accepts(seed.input()), seed::toString));
    }

    @Test
    void anyFindPrintsAsALineThatReadsBack() {
        assertEquals("- a\\x0a\\x5cx41\\n\\xff\\x20", new Seed("a\n\\x41\\n\u00ff ", false).toString());
        Seed everyByte = new Seed(Checks.noise(251), true);
        assertEquals(everyByte, Seed.parse(everyByte.toString()));
    }

    @Test
    void anAccidentIsNoRefusal() {
        assertThrows(NumberFormatException.class, () -> refusals.ofText(() -> Long.parseLong("x")));
        for (String message : List.of("", "slice of [4]: null", "slice of [4]: Index 4 out of bounds for length 4")) {
            assertThrows(
                    AssertionError.class,
                    () -> refusals.ofText(() -> {
                        throw new IllegalArgumentException(message);
                    }));
        }
    }

    @Test
    void aMessageAboutAFileIsOneShortLineWithItsName() {
        refusals.describesAFile(folder, folder + ": it is empty");
        for (String message : List.of("it is empty", folder + ": it is \033[2J", folder + ": " + "x".repeat(4000))) {
            assertThrows(AssertionError.class, () -> refusals.describesAFile(folder, message));
        }
    }

    @Test
    void nativeMemoryIsCappedInAll() {
        try (Arena arena = new CappedArena()) {
            arena.allocate(5 << 20);
            assertThrows(AssertionError.class, () -> arena.allocate(5 << 20));
        }
    }
}
