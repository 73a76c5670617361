package dev.weft.memory.machine;

import java.util.Map;

/**
 * What a planner may use, and how it is tuned. An operation reads the {@linkplain #current current} settings once, and
 * hands them down. No two settings share a plan.
 */
public final class Settings {
    private static final ScopedValue<Settings> CHOSEN = ScopedValue.newInstance();

    private final int vectorBits;
    private final Map<Knob, Integer> knobs;
    private final boolean usesStubs;
    private final boolean eager;

    /** A class of its own, so that nothing is probed or read until an operation needs it. */
    private static final class Detected {
        static final Settings SETTINGS = new Settings(Vectors.probe(), Profile.load());
    }

    /**
     * @param vectorBits the widest vector, or 0 without the Vector API
     * @param knobs those that differ from their defaults
     */
    public Settings(int vectorBits, Map<Knob, Integer> knobs) {
        this(vectorBits, knobs, true, false);
    }

    private Settings(int vectorBits, Map<Knob, Integer> knobs, boolean usesStubs, boolean eager) {
        this.vectorBits = vectorBits;
        this.knobs = knobs;
        this.usesStubs = usesStubs;
        this.eager = eager;
    }

    /** This machine's settings with the user's profile, unless the caller is inside {@link #run}. */
    public static Settings current() {
        return CHOSEN.orElse(Detected.SETTINGS);
    }

    /** Runs some work with these settings, as the tuner does with its candidates. Other threads keep theirs. */
    public void run(Runnable work) {
        ScopedValue.where(CHOSEN, this).run(work);
    }

    /** The same for work that has a result, or throws. */
    public <R, X extends Throwable> R call(ScopedValue.CallableOp<R, X> work) throws X {
        return ScopedValue.where(CHOSEN, this).call(work);
    }

    public Settings withVectorBits(int bits) {
        return new Settings(bits, knobs, usesStubs, eager);
    }

    public Settings withoutStubs() {
        return new Settings(vectorBits, knobs, false, eager);
    }

    /** Settings that take a vector kernel at once, whether or not it is compiled. That is slow, but shows what it computes. */
    public Settings eager() {
        return new Settings(vectorBits, knobs, usesStubs, true);
    }

    public boolean isEager() {
        return eager;
    }

    public int vectorBits() {
        return vectorBits;
    }

    public Map<Knob, Integer> knobs() {
        return knobs;
    }

    public boolean usesStubs() {
        return usesStubs;
    }

    public int get(Knob knob) {
        return knobs.getOrDefault(knob, knob.defaultAt(vectorBits));
    }

    /** The value of a knob that counts kibibytes, in bytes. */
    public long bytes(Knob knob) {
        return 1024L * get(knob);
    }

    /** The vector width that a knob asks for, as far as the machine has it. */
    public int bits(Knob knob) {
        return Math.min(get(knob), vectorBits);
    }

    @Override
    public String toString() {
        return vectorBits + " bits" + (usesStubs ? "" : ", no stubs") + (knobs.isEmpty() ? "" : ", " + knobs);
    }
}
