package dev.weft.memory.engine;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a planner may use, and how it is tuned. Tests and the tuner make their own; no two share a plan. */
public final class Engine {
    public static final int CACHE_LINE = 64;

    /** A small page, within which the hardware prefetches. */
    public static final int PAGE = 4096;

    /** Two huge pages. Below it, rounding up would waste too much. */
    private static final long HUGE_BYTES = 4 << 20;

    private static final long EAGER_BYTES = 2 << 20;

    private static volatile @Nullable Engine current;

    private final int vectorBits;
    private final Map<Knob, Integer> settings;
    private final boolean usesStubs;
    private final long eagerBytes;

    /**
     * @param vectorBits the widest vector, or 0 without the Vector API
     * @param settings the knobs that differ from their defaults
     */
    public Engine(int vectorBits, Map<Knob, Integer> settings) {
        this(vectorBits, settings, true, Switches.flag("weft.eager", false) ? EAGER_BYTES : Long.MAX_VALUE);
    }

    private Engine(int vectorBits, Map<Knob, Integer> settings, boolean usesStubs, long eagerBytes) {
        this.vectorBits = vectorBits;
        this.settings = settings;
        this.usesStubs = usesStubs;
        this.eagerBytes = eagerBytes;
    }

    /** The engine of every operation that starts now. At first it is this machine's, with the user's profile. */
    public static Engine current() {
        Engine engine = current;
        return engine != null ? engine : detect();
    }

    private static synchronized Engine detect() {
        Engine engine = current;
        if (engine == null) {
            engine = new Engine(Vectors.probe(), Profile.load());
            current = engine;
        }
        return engine;
    }

    /** Replaces the current engine, for the whole JVM. */
    public static synchronized void install(Engine engine) {
        current = engine;
    }

    /** Zeroed memory that starts on a cache line, and lies on huge pages if it is large and the stubs can get them. */
    public static MemorySegment allocate(Arena arena, long byteSize) {
        Stubs stubs = byteSize < HUGE_BYTES ? null : StubsLoader.stubs();
        MemorySegment huge = stubs == null ? null : stubs.allocate(arena, byteSize);
        if (huge != null) {
            return huge;
        }
        MemorySegment segment = arena.allocate(byteSize, CACHE_LINE);
        // Only the JDK's own arenas promise zeros. A user's may hand out memory that it has used before.
        return arena.getClass().getModule() == Arena.class.getModule() ? segment : segment.fill((byte) 0);
    }

    public Engine withVectorBits(int bits) {
        return new Engine(bits, settings, usesStubs, eagerBytes);
    }

    public Engine withoutStubs() {
        return new Engine(vectorBits, settings, false, eagerBytes);
    }

    /** An engine that takes its fastest kernels for the smallest job too, so that quick tests reach them. */
    public Engine eager() {
        return new Engine(vectorBits, settings, usesStubs, 0);
    }

    /** Whether a job that reads and writes so many bytes starts on vector kernels that are not compiled yet. */
    public boolean isEagerFor(long footprint) {
        return footprint >= eagerBytes;
    }

    public int vectorBits() {
        return vectorBits;
    }

    public Map<Knob, Integer> settings() {
        return settings;
    }

    /** The native stubs, or null. The first call loads them, so ask only for work that repays it. */
    public @Nullable Stubs stubs() {
        return usesStubs ? StubsLoader.stubs() : null;
    }

    /** Why there are no {@link #stubs}. */
    public String stubsObstacle() {
        return usesStubs ? StubsLoader.obstacle() : "they are turned off";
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

    @Override
    public String toString() {
        return vectorBits + " bits" + (usesStubs ? "" : ", no stubs") + (settings.isEmpty() ? "" : ", " + settings);
    }
}
