package dev.weft.memory.kernel.formula;

import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.Registers;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.vector.GeneratedRehearsal;
import dev.weft.memory.kernel.vector.Program;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** All that changes the code of a routine's vector kernel. Its numbers are no part of that. */
record VectorRoutine(Routine routine, int bits, Unrolling.Step step) implements Blueprint<Rows> {
    /** The steps in a row of the full rehearsal. */
    private static final int STEPS = 16;

    private static final int FEW_STEPS = 5;

    static int lanes(Routine routine, int bits) {
        return bits / Byte.SIZE / routine.laneBytes();
    }

    private Program program() {
        return VectorWriter.program(routine, lanes(routine, bits), step);
    }

    @Override
    public Rows build() {
        return RowsAssembler.assemble(program(), step);
    }

    @Override
    public Rehearsal rehearse(Rows kernel, Arena arena) {
        Frame frame = new Frame(new Registers());
        frame.numbers =
                new long[routine.numbers().isEmpty() ? 0 : routine.numbers().getLast() + 1];
        for (int port = 0; port < routine.ports().size(); port++) {
            int bytes = (int) step.reach(port, STEPS) + bits / Byte.SIZE;
            frame.memory[port] = SegmentKinds.allocate(routine.ports().get(port).kind(), bytes, arena);
        }
        long[] steps = new long[Routine.MOST_PORTS];
        int cost = program().cost();
        int width = step.width();
        // A last step that slides back takes a branch of its own.
        int rest = width / 2;
        int few = Math.max(FEW_STEPS / step.vectors().size(), 2);
        return new GeneratedRehearsal() {
            @Override
            protected void runFewSteps() {
                kernel.run(frame, steps, 2, few * width - rest);
            }

            @Override
            protected void runNoRows() {
                kernel.run(frame, steps, 0, 0);
            }

            @Override
            public int play(boolean brief) {
                kernel.run(frame, steps, 2, brief ? width : STEPS * width - rest);
                return 2 * STEPS * (cost + LOOP_COST);
            }
        };
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VectorRoutine that
                && bits == that.bits
                && routine.instructions().equals(that.routine.instructions())
                && routine.ports().equals(that.routine.ports())
                && step.equals(that.step);
    }

    @Override
    public int hashCode() {
        return 31 * routine.instructions().hashCode() + routine.ports().hashCode();
    }

    @Override
    public String toString() {
        return "vector routine of " + routine.instructions().size() + " instructions, "
                + (step.vectors().size() == 1 ? "" : step.vectors().size() + " vectors a step, ") + bits + " bits";
    }
}
