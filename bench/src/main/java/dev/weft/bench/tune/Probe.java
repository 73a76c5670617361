package dev.weft.bench.tune;

import com.google.gson.Gson;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Knobs;
import dev.weft.bench.workload.Workload;
import dev.weft.bench.workload.Workloads;
import dev.weft.memory.machine.Knob;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload whose speed depends on some knobs: a line of {@code probes.jsonl}, or of a user's file.
 *
 * @param knobs those knobs, or none for a user's workload, whose knobs the tuner finds out
 * @param java whether it tries a Java kernel that a native one would otherwise replace
 */
public record Probe(Workload workload, List<Knob> knobs, Conditions conditions, boolean java) {

    /** The fields that a probe has beyond a workload's. */
    record Fields(List<String> knobs, @Nullable Integer threads, boolean java) {}

    public static List<Probe> builtIn() throws IOException {
        return Workloads.builtIn("probes.jsonl").stream().map(Probe::of).toList();
    }

    public static Probe ofUser(Workload workload, Conditions conditions) {
        return new Probe(workload, List.of(), conditions, false);
    }

    boolean isBuiltIn() {
        return !knobs.isEmpty();
    }

    static Probe of(Workload workload) {
        Fields fields = new Gson().fromJson(workload.json(), Fields.class);
        return new Probe(
                workload,
                fields.knobs().stream().map(Knobs::named).toList(),
                new Conditions(fields.threads() == null ? 1 : fields.threads(), false),
                fields.java());
    }

    /** The settings with which this probe runs a rival. */
    Map<Knob, Integer> applied(Map<Knob, Integer> rival) {
        Map<Knob, Integer> settings = new HashMap<>(rival);
        for (Knob knob : Knob.values()) {
            if (java && knob.name().startsWith("NATIVE_")) {
                settings.put(knob, knob.candidates().getLast());
            }
        }
        return settings;
    }
}
