package dev.weft.memory.engine;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * What a planner may use, and how it is tuned. Tests and the tuner make their own.
 *
 * @param vectorBits the widest vector, or 0 without the Vector API
 * @param settings the knobs that differ from their defaults
 */
public record Engine(int vectorBits, Map<Knob, Integer> settings) {
    private static final int CACHE_LINE = 64;

    private static volatile Engine current =
            new Engine(ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent() ? 256 : 0, Map.of());

    /** The engine of every operation that starts now. */
    public static Engine current() {
        return current;
    }

    /** Replaces the current engine, for the whole JVM. */
    public static void install(Engine engine) {
        current = engine;
    }

    public static MemorySegment allocate(Arena arena, long byteSize) {
        return arena.allocate(byteSize, CACHE_LINE);
    }

    public Engine withVectorBits(int bits) {
        return new Engine(bits, settings);
    }

    public int get(Knob knob) {
        return settings.getOrDefault(knob, knob.defaultAt(vectorBits));
    }

    /** The vector width that a knob asks for, as far as the machine has it. */
    public int bits(Knob knob) {
        return Math.min(get(knob), vectorBits);
    }

    /** How many of so many threads are worth starting for this many bytes. */
    public int threadsFor(long byteSize, int most) {
        return Math.clamp(byteSize / (1024L * get(Knob.THREAD_KIB)), 1, most);
    }
}
