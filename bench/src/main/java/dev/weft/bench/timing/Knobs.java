package dev.weft.bench.timing;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Knob settings as text, such as {@code run-bits=128,thread-kib=64}. */
public final class Knobs {
    private Knobs() {}

    public static Map<Knob, Integer> parse(String text) {
        Map<Knob, Integer> settings = new EnumMap<>(Knob.class);
        for (String setting : text.isBlank() ? new String[0] : text.split(",", -1)) {
            String[] sides = setting.split("=", 2);
            Knob knob = named(sides[0].strip());
            String value = sides.length == 2 ? sides[1].strip() : "";
            settings.put(
                    knob,
                    knob.candidates().stream()
                            .filter(candidate -> candidate.toString().equals(value))
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException(
                                    knob + " must be one of " + knob.candidates() + ", not \"" + value + "\"")));
        }
        return settings;
    }

    public static Knob named(String name) {
        return Arrays.stream(Knob.values())
                .filter(knob -> knob.toString().equalsIgnoreCase(name.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "no knob is named \"" + name + "\"; the knobs are " + Arrays.toString(Knob.values())));
    }

    public static String format(Map<Knob, Integer> settings) {
        return settings.entrySet().stream().map(Object::toString).sorted().collect(Collectors.joining(","));
    }

    /** The current engine with these settings, and the defaults for every other knob. */
    public static Engine engine(Map<Knob, Integer> settings) {
        return new Engine(Engine.current().vectorBits(), Map.copyOf(settings));
    }
}
