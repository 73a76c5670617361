package dev.weft.memory.kernel.formula;

import dev.weft.memory.kernel.formula.Sweep.Outer;
import java.util.ArrayList;
import java.util.List;

/** A sweep as calls of {@link Rows}, which take its last loop and its columns. */
final class RowCalls {
    private final List<Outer> loops;
    private final Outer rows;
    private final int columns;

    RowCalls(Sweep sweep) {
        this.loops = new ArrayList<>(sweep.loops());
        this.rows = loops.removeLast();
        this.columns = sweep.columns();
    }

    void run(Rows kernel, Frame frame) {
        run(kernel, frame, 0);
    }

    private void run(Rows kernel, Frame frame, int depth) {
        if (depth == loops.size()) {
            kernel.run(frame, rows.steps(), rows.turns(), columns);
            return;
        }
        Outer loop = loops.get(depth);
        for (int turn = 0; turn < loop.turns(); turn++) {
            run(kernel, frame, depth + 1);
            advance(frame, loop, 1);
        }
        advance(frame, loop, -loop.turns());
    }

    private static void advance(Frame frame, Outer loop, int turns) {
        for (int port = 0; port < loop.steps().length; port++) {
            frame.offsets[port] += turns * loop.steps()[port];
        }
    }
}
