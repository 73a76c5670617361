package dev.weft.memory;

import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The engines that kernels are tested on. A width that the CPU lacks still runs, in the JDK's own Java. */
public final class TestSettings {
    /** The property {@code weft.widths} names others, with commas between them. */
    public static final List<Integer> WIDTHS = Stream.of(
                    System.getProperty("weft.widths", "512,256,128,0").split(","))
            .map(Integer::valueOf)
            .toList();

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

    /**
     * The tiers of formulas and reductions: Java's at each width or, where the native stubs' build runs a test again, C's at
     * each width, with and without streaming stores.
     */
    public static List<Settings> tiers() {
        if (StubsLoader.stubs(Settings.current()) == null) {
            return WIDTHS.stream().map(TestSettings::at).toList();
        }
        return List.of(inC(512, false), inC(512, true), inC(256, false), inC(256, true));
    }

    private static Settings inC(int bits, boolean streams) {
        Map<Knob, Integer> knobs =
                Map.of(Knob.NATIVE_BITS, bits, Knob.NATIVE_FORMULA_KIB, 0, Knob.STREAM_KIB, streams ? 0 : 1 << 30);
        return new Settings(0, knobs);
    }

    /** The same with the smallest tiles, and a thread for the smallest job. */
    public static Settings finelyCut(Settings settings) {
        Map<Knob, Integer> knobs = new EnumMap<>(settings.knobs());
        knobs.put(Knob.THREAD_KIB, 1);
        knobs.put(Knob.FORMULA_TILE_KIB, Knob.FORMULA_TILE_KIB.candidates().getFirst());
        Settings cut = new Settings(settings.vectorBits(), knobs).eager();
        return settings.usesStubs() ? cut : cut.withoutStubs();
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
