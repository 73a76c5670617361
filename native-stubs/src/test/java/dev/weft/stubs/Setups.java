package dev.weft.stubs;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.util.EnumMap;
import java.util.Map;

/** Settings that reach, with small tensors, the kernels that large ones get. */
final class Setups {
    private Setups() {}

    /** Native kernels for the smallest job and, if {@code far}, as if it were past every cache. */
    static Settings inC(boolean far) {
        return inC(far, 512);
    }

    /** The same with vectors of at most so many bits. */
    static Settings inC(boolean far, int bits) {
        Map<Knob, Integer> knobs = new EnumMap<>(Map.of(Knob.THREAD_KIB, 1));
        for (Knob knob : Knob.values()) {
            if (knob.name().startsWith("NATIVE_") || (far && (knob == Knob.STAGE_KIB || knob == Knob.STREAM_KIB))) {
                knobs.put(knob, 0);
            }
        }
        knobs.put(Knob.NATIVE_BITS, bits);
        return new Settings(Settings.current().vectorBits(), knobs);
    }

    /** Java's vector kernels, all at this width, or with 0 its scalar ones. */
    static Settings inJava(int bits) {
        Map<Knob, Integer> knobs = new EnumMap<>(Map.of(Knob.THREAD_KIB, 1));
        for (Knob knob : Knob.values()) {
            if (knob.name().endsWith("_BITS")) {
                knobs.put(knob, knob.candidates().getLast());
            }
        }
        return new Settings(bits, knobs).withoutStubs().eager();
    }
}
