package dev.weft.bench.tune;

import dev.weft.bench.timing.Turns;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the knobs on which a workload depends, by standing in for the settings' values during one checked call. */
final class KnobSurvey extends AbstractMap<Knob, Integer> {
    private final Map<Knob, Integer> values;
    private final Set<Object> read = ConcurrentHashMap.newKeySet();

    private KnobSurvey(Map<Knob, Integer> values) {
        this.values = Map.copyOf(values);
    }

    static Set<Knob> knobsOf(Probe probe, Map<Knob, Integer> values) {
        KnobSurvey survey = new KnobSurvey(values);
        try (Arena arena = Arena.ofShared()) {
            // Otherwise the choice of a vector kernel would wait for the warm-up.
            new Settings(Settings.current().vectorBits(), survey)
                    .eager()
                    .run(() -> probe.conditions().prepare(probe.workload(), arena));
        }
        Turns.awaitIdle();
        return Arrays.stream(Knob.values()).filter(survey.read::contains).collect(Collectors.toSet());
    }

    @Override
    public @Nullable Integer get(Object knob) {
        read.add(knob);
        return values.get(knob);
    }

    @Override
    public Set<Entry<Knob, Integer>> entrySet() {
        return values.entrySet();
    }
}
