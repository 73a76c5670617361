package dev.weft.memory.kernel;

import dev.weft.memory.engine.BoundedCache;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The vector kernel of one recipe, shared by every plan that needs it.
 *
 * <p>Until the JIT has compiled it, vector code is a hundred times slower than scalar code. So a kernel is built only
 * once enough bytes have asked for it, and then rehearses on the side until it proves quick. The counters are racy: a
 * lost update only delays that.
 */
public final class Specialisation implements Kernel {
    /** Scalar code moves this much in about the time that it takes to build a kernel. */
    private static final long HOT_BYTES = 8 << 20;

    /** The JIT compiles after 600 calls and 15,000 turns, and tunes the loops to the lengths that it has seen. */
    private static final int REHEARSED_ROWS = 2;

    private static final int REHEARSED_COLUMNS = 12;

    /** A kernel that is slow after this long will probably stay so, and is only glanced at from then on. */
    private static final long MOST_NANOS = 3_000_000_000L;

    /** Between the time of compiled code and that of boxed vectors, for each unit of {@link #cost}. */
    private static final long QUICK_NANOS = 3;

    private record Key(Recipe recipe, Sides sides) {}

    private static final BoundedCache<Key, Specialisation> KNOWN = new BoundedCache<>(512);

    private final Key key;
    private volatile @Nullable Kernel kernel;
    private boolean quick;
    private long heat;
    private long rehearsedNanos;
    private int cost;

    private Specialisation(Key key) {
        this.key = key;
    }

    public static Specialisation of(Recipe recipe, Sides sides) {
        Key key = new Key(recipe, sides);
        Specialisation known = KNOWN.get(key);
        return known != null ? known : KNOWN.keep(key, new Specialisation(key));
    }

    /** A rough count of the machine instructions in a step. */
    public int cost() {
        if (cost == 0) {
            cost = new Program(key.recipe(), key.sides()).cost();
        }
        return cost;
    }

    /** Whether the JIT has compiled the kernel. */
    public boolean isQuick() {
        return quick;
    }

    /**
     * Counts work that had to do without the kernel, and rehearses it if that is due. The arguments are those of a real
     * call, whose first step is then done again and again.
     */
    public void rehearse(long byteSize, MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        heat += byteSize;
        if (heat < HOT_BYTES) {
            return;
        }
        Recipe recipe = key.recipe();
        Loop rows = Loop.of((long) REHEARSED_ROWS * recipe.rows(), 0, 0);
        Loop columns = Loop.of((long) REHEARSED_COLUMNS * recipe.columns(), 0, 0);
        Grid inPlace = new Grid(rows, columns, grid.sourceLine(), grid.targetLine());
        long quickNanos = QUICK_NANOS * REHEARSED_ROWS * REHEARSED_COLUMNS * (cost() + 4);
        Kernel ready = assembled();
        while (heat >= HOT_BYTES && !quick) {
            long start = System.nanoTime();
            ready.run(source, from, target, to, inPlace);
            long spent = System.nanoTime() - start;
            if (spent < quickNanos) {
quick = true;
}
            rehearsedNanos += spent;
            // It gets about as much time as the scalar code takes, at a nanosecond a byte.
            heat = rehearsedNanos < MOST_NANOS ? Math.max(heat - spent, 0) : 0;
        }
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        Kernel ready = kernel;
        (ready != null ? ready : assembled()).run(source, from, target, to, grid);
    }

    private synchronized Kernel assembled() {
        Kernel ready = kernel;
        if (ready == null) {
            ready = Assembler.assemble(key.recipe(), key.sides());
            kernel = ready;
        }
        return ready;
    }

    @Override
    public String toString() {
        return key.recipe().toString();
    }
}
