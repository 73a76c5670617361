package dev.weft.memory.compute;

import dev.weft.memory.engine.Scratch;
import dev.weft.memory.engine.Vectors;
import dev.weft.memory.indexed.Linkage;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The scalar and the vector loops of one key. As with the kernels of a copy, each vector loop rehearses on the side for
 * about as long as its scalar twin works, and takes over once it proves quick.
 */
public final class Folds {
    /** There are a few hundred keys at most. */
    private static final Map<Fold.Key, Folds> KNOWN = new ConcurrentHashMap<>();

    /** Scalar code folds this many elements in about the time that it takes to load the vector classes. */
    private static final long HOT_ELEMENTS = 4 << 20;

    /** A loop that is slow after this long will probably stay so, and is only glanced at from then on. */
    private static final long MOST_NANOS = 3_000_000_000L;

    /** Any more was spent waiting for a core, and must not use up the rehearsals on a busy machine. */
    private static final long LONGEST_PLAY_NANOS = 1_000_000;

    /** For each vector loaded: between the time of compiled code and that of boxed vectors. */
    private static final long QUICK_NANOS = 4;

    /** The interpreter only counts calls, so the first ones are short. */
    private static final int INTERPRETED_CALLS = 300;

    /** The length of a rehearsed row, and room for it at any width. */
    private static final int VECTORS = 32;

    private static final int ROW_BYTES = VECTORS * 512 / Byte.SIZE;

    private static volatile long lastRehearsal = System.nanoTime();

    private final Fold.Key key;
    /** The loop along, and then those across 1 to 8 rows. Racy but safe: two threads at worst make one each. */
    private final @Nullable Loop[] loops = new Loop[Fold.GROUP + 1];

    private Folds(Fold.Key key) {
        this.key = key;
    }

    static Folds of(Fold.Key key) {
        Folds known = KNOWN.get(key);
        return known != null ? known : KNOWN.computeIfAbsent(key, Folds::new);
    }

    /** The {@link System#nanoTime} at which any fold last rehearsed. A benchmark warms up until that stands still. */
    public static long lastRehearsal() {
        return lastRehearsal;
    }

    Loop along() {
        return loop(0, Math.min(key.vectorBits(), Fold.STEP_BYTES * Byte.SIZE));
    }

    Loop across(int rows) {
        return loop(rows, key.vectorBits());
    }

    private Loop loop(int rows, int bits) {
        Loop known = loops[rows];
        if (known == null) {
            known = new Loop(key.with(bits, rows));
            loops[rows] = known;
        }
        return known;
    }

    /** One loop, as scalars and as vectors. The counters are racy: a lost update only delays the vector one. */
    static final class Loop {
        private final Fold.Key key;
        private final Fold.Scalar scalar;
        private @Nullable Fold vector;
        private @Nullable Fold quick;
        private long heat;
        private long rehearsedNanos;
        private int calls;

        private Loop(Fold.Key key) {
            this.key = key;
            this.scalar = Templates.instance(
                    MethodHandles.lookup(), Fold.Scalar.class, ScalarFold.class, key.with(0, key.rows()));
        }

        Fold.Scalar scalar() {
            return scalar;
        }

        /** The fold that should do so many elements now. If {@code eager}, it is the vector one, quick or not. */
        Fold pick(long elements, boolean eager) {
            Fold proved = quick;
            if (proved != null) {
                return proved;
            }
            heat += elements;
            if (key.vectorBits() == 0
                    || (heat < HOT_ELEMENTS && !eager)
                    || Vectors.isBroken()
                    || !Linkage.links(VectorFold.class)) {
                return scalar;
            }
            Fold fold = vector;
            if (fold == null) {
                fold = Templates.instance(MethodHandles.lookup(), Fold.class, VectorFold.class, key);
                vector = fold;
            }
            if (eager) {
                return fold;
            }
            rehearse(fold);
            return scalar;
        }

        private void rehearse(Fold fold) {
            if (rehearsedNanos < MOST_NANOS) {
                lastRehearsal = System.nanoTime();
            }
            try (Scratch scratch = Scratch.borrow()) {
                // Zeros, since arithmetic on what was left there could be slow.
                MemorySegment partials =
                        scratch.segment().asSlice(0, 2L * ROW_BYTES).fill((byte) 0);
                MemorySegment source = key.onHeap() ? Fold.array(key.input(), ROW_BYTES) : partials.asSlice(ROW_BYTES);
                while (heat >= HOT_ELEMENTS && quick == null) {
                    boolean interpreted = calls < INTERPRETED_CALLS;
                    long start = System.nanoTime();
                    int loads = play(fold, source, partials, interpreted ? 1 : VECTORS);
                    long spent = Math.min(System.nanoTime() - start, LONGEST_PLAY_NANOS);
                    if (interpreted) {
                        calls++;
                    } else if (spent < QUICK_NANOS * loads) {
                        quick = fold;
                    }
                    rehearsedNanos += spent;
                    // It gets about as much time as the scalar code takes, at a nanosecond an element.
                    heat = rehearsedNanos < MOST_NANOS ? Math.max(heat - spent, 0) : 0;
                }
            }
        }

        /**
         * Runs the loop, and returns how many vectors it loaded. The JIT leaves out what it has not seen, so each loop
         * runs for several turns and for none.
         */
        private int play(Fold fold, MemorySegment source, MemorySegment partials, int vectors) {
            if (key.rows() > 0) {
                int count =
                        vectors * key.vectorBits() / Byte.SIZE / key.partial().byteSize();
                fold.across(source, 0, 0, partials, 0, count);
                fold.across(source, 0, 0, partials, 0, 0);
                return (Math.max(key.rows(), 3) + 1) * vectors;
            }
            int rows = vectors == 1 ? 1 : 2 * Fold.STREAMS;
            fold.along(source, 0, 0, rows, vectors, partials, 0);
            fold.along(source, 0, 0, 1, 0, partials, 0);
            return rows * vectors * Fold.STEP_BYTES * Byte.SIZE / key.vectorBits();
        }
    }
}
