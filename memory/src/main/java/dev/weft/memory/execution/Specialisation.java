package dev.weft.memory.execution;

import dev.weft.memory.machine.BoundedCache;
import dev.weft.memory.machine.Vectors;
import java.lang.foreign.Arena;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides whether a vector kernel runs, or its scalar stand-in. Both give the same bits.
 *
 * <p>Until the JIT has compiled it, vector code is a hundred times slower than scalar code. So callers only count the bytes
 * that do without the kernel. Once those are enough, the {@link WarmUp} builds and rehearses it, and it takes over when it
 * has proved quick. The count is racy: a lost update only delays that.
 */
public final class Specialisation<K> {
    /** Scalar code moves this much in about the time that it takes to build a kernel. */
    private static final long HOT_BYTES = 8 << 20;

    /** A kernel that stayed slow waits this many times longer for each further chance. */
    private static final int BACK_OFF = 16;

    private static final BoundedCache<Blueprint<?>, Specialisation<?>> KNOWN = new BoundedCache<>(512);

    /** Where the kernels that are asked for are listed, during a {@link #census}. */
    private static volatile @Nullable Set<Specialisation<?>> asked;

    private final Blueprint<K> blueprint;
    private volatile @Nullable K built;
    private volatile @Nullable K proved;
    private volatile boolean requested;
    private volatile long hotBytes = HOT_BYTES;
    private long heat;

    private Specialisation(Blueprint<K> blueprint) {
        this.blueprint = blueprint;
    }

    @SuppressWarnings("unchecked") // Each is stored under its own blueprint.
    public static <K> Specialisation<K> of(Blueprint<K> blueprint) {
        Specialisation<?> known = KNOWN.get(blueprint);
        return (Specialisation<K>) (known != null ? known : KNOWN.keep(blueprint, new Specialisation<>(blueprint)));
    }

    /** For something that no other caller could ask for. */
    public static <K> Specialisation<K> unshared(Blueprint<K> blueprint) {
        return new Specialisation<>(blueprint);
    }

    /**
     * Lists the kernels that some work asks for, and leaves all of it to their stand-ins. It holds for the whole JVM, so it is
     * for a test that then {@linkplain #rehearse rehearses} and {@linkplain #finish judges} them in place of the warm-up.
     */
    public static List<Specialisation<?>> census(Runnable work) {
        Set<Specialisation<?>> kernels = Collections.synchronizedSet(new LinkedHashSet<>());
        asked = kernels;
        try {
            work.run();
        } finally {
            asked = null;
        }
        return List.copyOf(kernels);
    }

    /** The first of the equal blueprints, which may have worked something out already. */
    public Blueprint<K> blueprint() {
        return blueprint;
    }

    /**
     * The kernel, or null if the stand-in must do these bytes.
     *
     * @param eager whether to take the kernel although it is not compiled
     */
    public @Nullable K choose(long byteSize, boolean eager) {
        Set<Specialisation<?>> kernels = asked;
        if (kernels != null) {
            kernels.add(this);
            return null;
        }
        K quick = proved;
        if (quick != null || Vectors.isBroken()) {
            return quick;
        }
        if (eager) {
            return built != null || links() ? built : null;
        }
        heat += byteSize;
        if (heat >= hotBytes && !requested) {
            heat = 0;
            WarmUp.request(this);
        }
        return null;
    }

    /** Whether the kernel has taken over. */
    public boolean isProved() {
        return proved != null;
    }

    /** The kernel that {@link #choose} has returned. */
    public K chosen() {
        return Objects.requireNonNull(built);
    }

    private boolean links() {
        try (Arena arena = Arena.ofConfined()) {
            rehearse(arena);
            return true;
        } catch (LinkageError e) {
            Vectors.reportBroken(e);
            return false;
        }
    }

    /**
     * Builds the kernel if need be, and plays it once before any caller can get it. A JDK that has changed the Vector API
     * thus fails here, and not in a sum that is half done.
     */
    public synchronized Blueprint.Rehearsal rehearse(Arena arena) {
        K kernel = built;
        // The JIT keeps what it once made of a class, so a further chance needs a new one.
        kernel = kernel != null && hotBytes == HOT_BYTES ? kernel : blueprint.build();
        Blueprint.Rehearsal rehearsal = blueprint.rehearse(kernel, arena);
        rehearsal.play(true);
        built = kernel;
        return rehearsal;
    }

    boolean isRequested() {
        return requested;
    }

    /** Returns false if it was requested already. */
    boolean markRequested() {
        boolean first = !requested;
        requested = true;
        return first;
    }

    /** Ends a rehearsal. A quick kernel takes over. */
    public void finish(boolean quick) {
        if (quick) {
            proved = built;
        } else {
            hotBytes = Math.min(hotBytes, Long.MAX_VALUE / BACK_OFF) * BACK_OFF;
            requested = false;
        }
    }
}
