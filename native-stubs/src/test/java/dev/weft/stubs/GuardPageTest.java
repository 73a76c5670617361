package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Every kernel on tensors that begin, and that end, at a guard page. A new C function, recipe or template fails these
 * tests until some operation here needs it.
 */
@ExtendWith(NeedsStubs.class)
class GuardPageTest {
    @Test
    void inC() throws Exception {
        Set<String> missed = EntryPoints.missedBy(() -> {
            for (int bits : new int[] {256, 512}) {
                String near = move(Setups.inC(false, bits));
                reached(near, "native interleave", "native shuffle", "native gather", "native reversal");
                reached(move(Setups.inC(true, bits)), "native streaming gather", "native streaming reversal");
            }
        });
        assertEquals(Set.of(), missed);
    }

    @Test
    void inJava() throws Exception {
        // Nothing runs long enough to repay the optimising compiler, but at level 1 the vector kernels refuse to run.
        String flags = "-XX:TieredStopAtLevel=2 -XX:+UseSerialGC -Dweft.profile="
                + " --enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector";
        assertEquals(Set.of(), JavaKernels.missedBy(InJava.class, flags));
    }

    static final class InJava {
        private InJava() {}

        /** At the CPU's own width, or the least at which every kernel is chosen. */
        public static void main(String[] args) {
            Settings settings = Setups.inJava(Math.max(Settings.current().vectorBits(), 256));
            String plans = move(settings);
            reached(plans, "vector reversal", "vector gather", "vector shuffle");
            reached(plans, "vector interleave", "vector de-interleave");
            onEachSide(settings, samples -> new GuardedComputing(samples).run());
            // Selects have another kernel at this width.
            onEachSide(Setups.inJava(128), samples -> new GuardedIndexing(samples).run());
        }
    }

    /** Runs the operations that have kernels in C too, and returns the plans of the copies. */
    private static String move(Settings settings) {
        StringBuilder plans = new StringBuilder();
        onEachSide(settings, samples -> {
            new GuardedCopies(samples, plans).run();
            new GuardedIndexing(samples).run();
            new GuardedFormulas(samples).run();
        });
        return plans.toString();
    }

    private static void onEachSide(Settings settings, Consumer<GuardedSamples> work) {
        for (Guarded side : Guarded.values()) {
            try (Arena arena = Arena.ofConfined()) {
                settings.run(() -> work.accept(new GuardedSamples(side, arena, new SplittableRandom(1))));
            }
        }
    }

    /** One function or recipe serves several patterns. */
    private static void reached(String plans, String... patterns) {
        for (String pattern : patterns) {
            assertTrue(plans.contains(pattern), "no plan had a " + pattern);
        }
    }
}
