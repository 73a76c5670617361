package dev.weft.bench.timing;

import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.Thrown;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.Threads;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Profile;
import dev.weft.memory.machine.Settings;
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
        } catch (RuntimeException | Error e) {
            throw Thrown.by(workload, e);
        }
    }

    /** The machine, the settings and these conditions, in a line. */
    public String describe() {
        Settings settings = Settings.current();
        return String.join(
                        "; ",
                        Profile.cpu(),
                        settings.vectorBits() + "-bit vectors",
                        "JDK " + System.getProperty("java.version"),
                        threads == 1 ? "1 thread" : threads + " threads",
                        heap ? "Java arrays" : "native memory",
                        StubsLoader.stubs(settings) == null ? "pure Java" : "with the stubs")
                + (settings.knobs().isEmpty() ? "" : "; " + Knobs.format(settings.knobs()));
    }
}
