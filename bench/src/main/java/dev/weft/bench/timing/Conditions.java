package dev.weft.bench.timing;

import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Profile;
import java.lang.foreign.Arena;

/**
 * How Weft runs a workload.
 *
 * @param heap whether its tensors lie in Java arrays
 */
public record Conditions(int threads, boolean heap) {
    public Conditions {
        if (threads < 1) {
            throw new IllegalArgumentException("--threads must be at least 1, not " + threads);
        }
    }

    /** Makes the tensors and checks one call. A failure names the workload. */
    public Job prepare(Workload workload, Arena arena) {
        try {
            return Job.checked(
                    workload, new Operands(arena, heap), threads == 1 ? Threads.one() : Threads.upTo(threads));
        } catch (RuntimeException | OutOfMemoryError e) {
            throw new IllegalStateException(workload.id() + ": " + e.getMessage(), e);
        }
    }

    /** The machine, the engine and these conditions, in a line. */
    public String describe() {
        Engine engine = Engine.current();
        return String.join(
                        "; ",
                        Profile.cpu(),
                        engine.vectorBits() + "-bit vectors",
                        "JDK " + System.getProperty("java.version"),
                        threads == 1 ? "1 thread" : threads + " threads",
                        heap ? "Java arrays" : "native memory",
                        engine.stubs() == null ? "pure Java" : "with the stubs")
                + (engine.settings().isEmpty() ? "" : "; " + Knobs.format(engine.settings()));
    }
}
