package dev.weft.bench.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TunerTest {
    private static final Probe PROBE =
            Probe.of(Workload.parse("{id: a, knobs: [thread-kib, run-bits], dtype: int8, shape: [9], op: copy}"));

    @Test
    void everyKnobHasAProbe() throws IOException {
        assertEquals(
                EnumSet.allOf(Knob.class),
                Probe.builtIn().stream()
                        .flatMap(probe -> probe.knobs().stream())
                        .collect(Collectors.toSet()));
    }

    @Test
    void picksTheFastestAndBuildsOnIt() {
        Trials trials = model(knobs -> is(knobs, Knob.THREAD_KIB, 1024)
                ? (is(knobs, Knob.RUN_BITS, 128) ? 1 : 2)
                : is(knobs, Knob.THREAD_KIB, 64) ? 3 : 4);
        assertEquals(Map.of(Knob.THREAD_KIB, 1024, Knob.RUN_BITS, 128), tune(trials, Map.of()));
    }

    @Test
    void aTieRestoresTheDefaultAndKeepsOtherKnobs() {
        assertEquals(
                Map.of(Knob.SELECT_BITS, 128), tune(model(_ -> 1), Map.of(Knob.THREAD_KIB, 64, Knob.SELECT_BITS, 128)));
    }

    @Test
    void aWinMustRepeat() {
        AtomicInteger wins = new AtomicInteger(1);
        assertEquals(
                Map.of(),
                tune(model(knobs -> is(knobs, Knob.THREAD_KIB, 64) && wins.getAndDecrement() > 0 ? 1 : 2), Map.of()));
    }

    @Test
    void skipsWidthsThatTheMachineLacks() {
        Settings.current()
                .withVectorBits(256)
                .run(() ->
                        assertEquals(Map.of(), tune(model(knobs -> is(knobs, Knob.RUN_BITS, 512) ? 1 : 2), Map.of())));
    }

    @Test
    void keepsWhatItHasWhenTimeRunsOut() {
        Trials spent = new JmhTrials(Duration.ZERO);
        assertThrows(TimeoutException.class, () -> spent.seconds(PROBE, List.of(Map.of())));
        assertEquals(Map.of(Knob.THREAD_KIB, 64), tune(spent, Map.of(Knob.THREAD_KIB, 64)));
    }

    @Test
    void aUsersWorkloadIsTriedOnlyOnTheKnobsThatItReads() {
        Probe transpose = Probe.ofUser(
                Workload.parse("{id: a, dtype: int32, shape: [200, 300], op: copy, steps: [[permute, [1, 0]]]}"),
                new Conditions(1, true));
        Trials trials = model(knobs -> is(knobs, Knob.TILE_KIB, 16) || is(knobs, Knob.SELECT_BITS, 128) ? 1 : 2);
        Tuner tuner = new Tuner(List.of(transpose), trials, new PrintWriter(Writer.nullWriter()));
        assertEquals(
                Map.of(Knob.TILE_KIB, 16, Knob.NATIVE_INDEX_KIB, 128),
                tuner.tune(
                        List.of(Knob.SELECT_BITS, Knob.NATIVE_INDEX_KIB, Knob.TILE_KIB),
                        Map.of(Knob.NATIVE_INDEX_KIB, 128)));
    }

    @Test
    void aGainMustBeLargeSteadyAndShared() {
        double[] steady = {1.5, 1.4, 1.6, 1.5, 1.45};
        assertTrue(Gain.of(List.of(steady)).beyondNoise());
        assertFalse(Gain.of(List.of(new double[] {1.01, 1.01, 1.01})).beyondNoise());
        assertFalse(Gain.of(List.of(new double[] {1.5, 0.7, 1.2, 0.8, 1.4})).beyondNoise());
        assertFalse(
                Gain.of(List.of(steady, new double[] {0.8, 0.8, 0.8, 0.8, 0.8})).beyondNoise());
    }

    private static boolean is(Map<Knob, Integer> knobs, Knob knob, int value) {
        return knobs.getOrDefault(knob, -1) == value;
    }

    private static Trials model(ToDoubleFunction<Map<Knob, Integer>> cost) {
        return (_, rivals) -> rivals.stream()
                .mapToDouble(cost)
                .mapToObj(seconds -> new double[] {seconds, seconds, seconds})
                .toArray(double[][]::new);
    }

    private static Map<Knob, Integer> tune(Trials trials, Map<Knob, Integer> start) {
        return new Tuner(List.of(PROBE), trials, new PrintWriter(Writer.nullWriter()))
                .tune(List.of(Knob.THREAD_KIB, Knob.RUN_BITS), start);
    }
}
