package dev.weft.memory.kernel.formula;

import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.machine.Vectors;
import org.jspecify.annotations.Nullable;

/** A routine in pure Java: on the shared loops, until its own vector kernel is quick. */
public final class JavaRoutine implements RoutineKernel {
    /** The narrowest vector that the Vector API has. */
    private static final int NARROWEST_BYTES = 8;

    /** Of all the vectors of a step. The JIT must inline them all, and should be done soon. */
    private static final int HIGHEST_COST = 260;

    private final Rows plain;
    private final RowCalls plainCalls;
    private final @Nullable Specialisation<Rows> vector;
    private final RowCalls vectorCalls;
    private final boolean eager;
    private final long byteSize;

    public JavaRoutine(Routine routine, Sweep sweep, Settings settings) {
        int bits = settings.bits(Knob.FORMULA_BITS);
        Unrolling unrolling =
                bits == 0 ? null : Unrolling.of(routine, sweep, VectorRoutine.lanes(routine, bits), HIGHEST_COST);
        this.plain = new PlainRows(routine);
        this.plainCalls = new RowCalls(sweep.inLongRows());
        this.vector = unrolling == null ? null : Specialisation.of(new VectorRoutine(routine, bits, unrolling.step()));
        this.vectorCalls = unrolling == null ? plainCalls : new RowCalls(unrolling.sweep());
        this.eager = settings.isEager();
        // Each instruction is a pass of the shared loops.
        this.byteSize = sweep.size() * routine.instructions().size();
    }

    /** The fewest bytes that an element of a port may have, so that it still fills a vector. */
    public static int narrowestPort(boolean wide, Settings settings) {
        int lanes = settings.bits(Knob.FORMULA_BITS) / (wide ? Long.SIZE : Integer.SIZE);
        return lanes == 0 ? 1 : Math.max(NARROWEST_BYTES / lanes, 1);
    }

    public @Nullable Specialisation<?> specialisation() {
        return vector;
    }

    @Override
    public void run(Frame frame) {
        Rows ready = vector == null ? null : vector.choose(byteSize, eager);
        if (ready != null) {
            vectorCalls.run(ready, frame);
        } else {
            plainCalls.run(plain, frame);
        }
    }

    @Override
    public String toString() {
        if (vector == null || Vectors.isBroken()) {
            return "shared loops, because " + Vectors.obstacle();
        }
        return vector.blueprint()
                + (eager || vector.isProved() ? "" : "; shared loops stand in until the JIT has compiled it");
    }
}
