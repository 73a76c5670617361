package dev.weft.memory.engine;

import java.util.List;
import java.util.Locale;

/** A choice whose best value depends on the machine. The tuner tries each of its candidates. */
public enum Knob {
    /** The vector width of the kernels that move whole rows. */
    RUN_BITS(256, 512, 128, 256, 512),
    /** The vector width of the kernel that selects by a mask. */
    SELECT_BITS(256, 512, 128, 256, 512),
    /** The least work that is worth a thread. */
    THREAD_KIB(256, 256, 64, 128, 256, 512, 1024, 4096);

    private final int narrowDefault;
    private final int wideDefault;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Integer> candidates;

    Knob(int narrowDefault, int wideDefault, Integer... candidates) {
        this.narrowDefault = narrowDefault;
        this.wideDefault = wideDefault;
        this.candidates = List.of(candidates);
    }

    int defaultAt(int vectorBits) {
        return vectorBits >= 512 ? wideDefault : narrowDefault;
    }

    /** The only values that this knob may take. */
    public List<Integer> candidates() {
        return candidates;
    }

    /** The name in a profile, such as {@code run-bits}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
