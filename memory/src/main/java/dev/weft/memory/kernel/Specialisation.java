package dev.weft.memory.kernel;

import dev.weft.memory.engine.BoundedCache;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The vector kernel of one recipe, shared by every plan that needs it. A new class starts in the interpreter, where
 * vector code is far slower than scalar, so callers run it only once enough bytes have asked for it.
 */
public final class Specialisation implements Kernel {
    /** The bytes that make a kernel worth its warm-up. */
    public static final long HOT_BYTES = 1 << 20;

    private record Key(Recipe recipe, Sides sides) {}

    private static final BoundedCache<Key, Specialisation> KNOWN = new BoundedCache<>(512);

    private final Key key;
    private volatile @Nullable Kernel kernel;
    /** Racy, as is the cost: a lost update only delays the kernel. */
    private long heat;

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
            cost = new Program(key.recipe()).cost();
        }
        return cost;
    }

    /** Counts work that could use this kernel, and tells whether there has been enough of it. */
    public boolean isWorthRunning(long byteSize) {
        if (heat < HOT_BYTES) {
            heat += Math.min(byteSize, HOT_BYTES);
        }
        return heat >= HOT_BYTES;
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
