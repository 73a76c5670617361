package dev.weft.memory;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The engines that kernels are tested on. A width that the CPU lacks still runs, in the JDK's own Java. */
public final class TestSettings {
    public static final List<Integer> WIDTHS = List.of(512, 256, 128, 0);

    private TestSettings() {}

    /** With every knob of a width at that width, no bulk copy, no stubs, and vector kernels for the smallest job. */
    public static Settings at(int bits) {
        Map<Knob, Integer> knobs = new EnumMap<>(Knob.class);
        for (Knob knob : Knob.values()) {
            if (knob.name().endsWith("BITS") || knob == Knob.BULK_BYTES) {
                knobs.put(knob, knob.candidates().getLast());
            }
        }
        return new Settings(bits, knobs).withoutStubs().eager();
    }

    /** Any width, and any setting that a profile could hold. */
    public static Settings random(RandomGenerator random) {
        Map<Knob, Integer> knobs = new EnumMap<>(Knob.class);
        for (Knob knob : Knob.values()) {
            knobs.put(
                    knob, knob.candidates().get(random.nextInt(knob.candidates().size())));
        }
        return new Settings(WIDTHS.get(random.nextInt(WIDTHS.size())), knobs).eager();
    }
}
