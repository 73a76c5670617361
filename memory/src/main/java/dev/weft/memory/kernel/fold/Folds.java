package dev.weft.memory.kernel.fold;

import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.Templates;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The loops of one key: along rows, and across each number of them. */
public final class Folds {
    /** There are a few hundred keys at most. */
    private static final Map<Fold.Key, Folds> KNOWN = new ConcurrentHashMap<>();

    private final Fold.Key key;
    /** The loop along, and then those across 1 to 8 rows. Racy but safe: two threads at worst make one each. */
    private final @Nullable Twins[] loops = new Twins[Fold.GROUP + 1];

    /** One loop as scalars and, if there are any, as vectors. */
    public record Twins(Fold.Scalar scalar, @Nullable Specialisation<Fold> vector) {
        /** The one that should fold so many bytes now. */
        public Fold choose(long byteSize, boolean eager) {
            Fold ready = vector == null ? null : vector.choose(byteSize, eager);
            return ready != null ? ready : scalar;
        }
    }

    private Folds(Fold.Key key) {
        this.key = key;
    }

    public static Folds of(Fold.Key key) {
        Folds known = KNOWN.get(key);
        return known != null ? known : KNOWN.computeIfAbsent(key, Folds::new);
    }

    /** Loops that are ready at once: the one along, and then those across 1 to 8 rows. */
    public static Folds of(Fold.Key key, List<Fold.Scalar> ready) {
        Folds folds = new Folds(key);
        for (int rows = 0; rows < folds.loops.length; rows++) {
            folds.loops[rows] = new Twins(ready.get(rows), null);
        }
        return folds;
    }

    public Twins along() {
        return loop(0, Math.min(key.vectorBits(), Fold.STEP_BYTES * Byte.SIZE));
    }

    public Twins across(int rows) {
        return loop(rows, key.vectorBits());
    }

    private Twins loop(int rows, int bits) {
        Twins known = loops[rows];
        if (known == null) {
            known = new Twins(
                    Templates.instance(MethodHandles.lookup(), Fold.Scalar.class, ScalarFold.class, key.with(0, rows)),
                    bits == 0 ? null : Specialisation.of(key.with(bits, rows)));
            loops[rows] = known;
        }
        return known;
    }
}
