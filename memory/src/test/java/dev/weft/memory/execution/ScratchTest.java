package dev.weft.memory.execution;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScratchTest {
    private static final int KEPT = 4 * Runtime.getRuntime().availableProcessors();

    @Test
    void thePoolKeepsAllThatEveryCoreHoldsAtOnce() {
        List<Scratch> first = borrow(KEPT);
        first.forEach(Scratch::close);
        List<Scratch> second = borrow(KEPT);
        second.forEach(Scratch::close);
        assertEquals(Set.copyOf(first), Set.copyOf(second));
    }

    @Test
    void furtherBuffersAreReusedWhileOthersAreBusyAndThenFreedAtOnce() {
        List<Scratch> held = new ArrayList<>(borrow(KEPT + 10));
        Scratch last = held.getLast();
        last.close();
        assertSame(last, Scratch.borrow());
        held.forEach(Scratch::close);
        assertEquals(
                KEPT,
                held.stream()
                        .filter(scratch -> scratch.segment().scope().isAlive())
                        .count());
    }

    private static List<Scratch> borrow(int count) {
        return Stream.generate(Scratch::borrow).limit(count).toList();
    }
}
