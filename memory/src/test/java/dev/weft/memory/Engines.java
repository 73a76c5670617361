package dev.weft.memory;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The engines that kernels are tested on. A width that the CPU lacks still runs, in the JDK's own Java. */
public final class Engines {
    public static final List<Integer> WIDTHS = List.of(512, 256, 128, 0);

    private Engines() {}

    /** With every knob of a width at that width, no bulk copy, no stubs, and vector kernels for the smallest job. */
    public static Engine at(int bits) {
        Map<Knob, Integer> settings = new EnumMap<>(Knob.class);
        for (Knob knob : Knob.values()) {
            if (knob.name().endsWith("BITS") || knob == Knob.BULK_BYTES) {
                settings.put(knob, knob.candidates().getLast());
            }
        }
        return new Engine(bits, settings).withoutStubs().eager();
    }

    /** Any width, and any setting that a profile could hold. */
    public static Engine random(RandomGenerator random) {
        Map<Knob, Integer> settings = new EnumMap<>(Knob.class);
        for (Knob knob : Knob.values()) {
            settings.put(
                    knob, knob.candidates().get(random.nextInt(knob.candidates().size())));
        }
        return new Engine(WIDTHS.get(random.nextInt(WIDTHS.size())), settings).eager();
    }

    public static void with(Engine engine, Runnable test) {
        Engine before = Engine.current();
        Engine.install(engine);
        try {
            test.run();
        } finally {
            Engine.install(before);
        }
    }
}
