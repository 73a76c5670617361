package dev.weft.memory.operation;

import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.execution.WarmUp;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.Outline;
import java.time.Duration;
import java.util.List;

/** A job with its plan, which a caller can read and wait for. */
public sealed interface Planned permits Copy, Evaluation {
    Settings settings();

    /** The vector kernels that it runs once they are ready. */
    List<Specialisation<?>> kernels();

    void explain(Outline out);

    /** Returns whether every vector kernel has taken over within the limit. */
    default boolean warmUp(Duration limit) throws InterruptedException {
        return WarmUp.await(kernels(), limit);
    }

    /** The loops, the kernels, and the reason for any slow path, under a title. */
    default String explain(String title) {
        Outline outline = new Outline();
        Outline inside = outline.add(title);
        explain(inside);
        if (StubsLoader.stubs(settings()) == null) {
            inside.add("in pure Java, without the native stubs: " + StubsLoader.obstacle(settings()));
        }
        return outline.toString();
    }
}
