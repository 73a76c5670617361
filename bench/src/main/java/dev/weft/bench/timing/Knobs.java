package dev.weft.bench.timing;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Knob knobs as text, such as {@code run-bits=128,thread-kib=64}. */
public final class Knobs {
    private Knobs() {}

    public static Map<Knob, Integer> parse(String text) {
        Map<Knob, Integer> knobs = new EnumMap<>(Knob.class);
        for (String setting : text.isBlank() ? new String[0] : text.split(",", -1)) {
            String[] sides = setting.split("=", 2);
            Knob knob = named(sides[0].strip());
            String value = sides.length == 2 ? sides[1].strip() : "";
            knobs.put(
                    knob,
                    knob.candidates().stream()
                            .filter(candidate -> candidate.toString().equals(value))
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException(
                                    knob + " must be one of " + knob.candidates() + ", not \"" + value + "\"")));
        }
        return knobs;
    }

    public static Knob named(String name) {
        return Arrays.stream(Knob.values())
                .filter(knob -> knob.toString().equalsIgnoreCase(name.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "no knob is named \"" + name + "\"; the knobs are " + Arrays.toString(Knob.values())));
    }

    public static String format(Map<Knob, Integer> knobs) {
        return knobs.entrySet().stream().map(Object::toString).sorted().collect(Collectors.joining(","));
    }

    /** Settings with these knobs, and the defaults for every other. */
    public static Settings settings(Map<Knob, Integer> knobs) {
        return new Settings(Settings.current().vectorBits(), Map.copyOf(knobs));
    }
}
