package dev.weft.memory.kernel.formula;

import dev.weft.memory.kernel.formula.Sweep.Outer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as a vector kernel walks it. A step of the kernel is usually one vector of a row. Rows of a vector or two, such as
 * the groups of a quantised block, would spend most of their time between steps, so there a step takes several whole rows.
 *
 * @param sweep the loops that are left, of which the last is the kernel's rows. Its columns are the positions of the kernel's inner loop.
 */
public record Unrolling(Step step, Sweep sweep) {
    /** Longer rows repay a loop of their own. */
    private static final int SHORT_ROW = 32;

    /** Only the steps inside a small block are constants, so that one kernel serves a format at every size. */
    private static final int NEAR = 8192;

    private static final int MOST_TURNS = 8;

    /**
     * The constants of a kernel's inner loop.
     *
     * @param vectors for each vector of a step, the bytes from the step's start to it in each port
     * @param strides for each port, the bytes from one position of the loop to the next
     * @param width the positions of a step
     * @param still one bit for each port that is only read, and moves with neither loop, so that it is read once
     */
    public record Step(List<List<Long>> vectors, List<Long> strides, int width, int still) {
        public boolean isStill(int port) {
            return (still >>> port & 1) != 0;
        }

        /** How far a row of so many steps reaches in a port, but for the last vector's own bytes. */
        public long reach(int port, int steps) {
            return vectors.getLast().get(port) + strides.get(port) * width * steps;
        }

        // Written out, since a record's own take a fresh JVM milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Step that
                    && width == that.width
                    && still == that.still
                    && strides.equals(that.strides)
                    && vectors.equals(that.vectors);
        }

        @Override
        public int hashCode() {
            return 31 * vectors.size() + strides.hashCode();
        }
    }

    /** All the vectors of a step together have at most this {@linkplain Primitive#cost cost}. */
    public static Unrolling of(Routine routine, Sweep sweep, int lanes, int highestCost) {
        List<Long> start = Collections.nCopies(routine.ports().size(), 0L);
        long[] nextColumn = new long[start.size()];
        long[] nextVector = new long[start.size()];
        for (int port = 0; port < nextColumn.length; port++) {
            nextColumn[port] = routine.ports().get(port).step();
            nextVector[port] = lanes * nextColumn[port];
        }
        int most = highestCost / costOf(routine);
        int columns = sweep.columns();
        if (gathers(routine)) {
            return sharingLoads(routine, sweep, nextColumn, lanes, most);
        }
        if (columns > SHORT_ROW
                || columns % lanes != 0
                || columns / lanes > most
                || sweep.loops().isEmpty()) {
            return of(List.of(start), nextColumn, lanes, sweep, routine);
        }
        List<List<Long>> vectors = repeated(List.of(start), new Outer(columns / lanes, nextVector));
        List<Outer> loops = new ArrayList<>(sweep.loops());
        while (loops.size() > 1 && isSmall(loops.getLast())) {
            Outer loop = loops.removeLast();
            if (vectors.size() * loop.turns() > most) {
                return of(vectors, loop.steps(), 1, new Sweep(loops, loop.turns()), routine);
            }
            vectors = repeated(vectors, loop);
        }
        return of(vectors, new long[start.size()], 1, new Sweep(loops, 1), routine);
    }

    private static boolean gathers(Routine routine) {
        for (Port port : routine.ports()) {
            if (port.gathered()) {
                return true;
            }
        }
        return false;
    }

    /** A step takes one vector of several rows, which share what it gathers. */
    private static Unrolling sharingLoads(Routine routine, Sweep sweep, long[] nextColumn, int lanes, int most) {
        List<List<Long>> vectors = List.of(Collections.nCopies(nextColumn.length, 0L));
        List<Outer> loops = new ArrayList<>(sweep.loops());
        while (!loops.isEmpty()
                && isSmall(loops.getLast())
                && vectors.size() * loops.getLast().turns() <= most) {
            vectors = repeated(vectors, loops.removeLast());
        }
        return of(vectors, nextColumn, lanes, new Sweep(loops, sweep.columns()), routine);
    }

    private static Unrolling of(List<List<Long>> vectors, long[] strides, int width, Sweep rest, Routine routine) {
        Sweep sweep = rest.inLongRows();
        List<Long> listed = new ArrayList<>();
        int still = 0;
        for (int port = 0; port < strides.length; port++) {
            listed.add(strides[port]);
            boolean moves = strides[port] != 0 || sweep.loops().getLast().steps()[port] != 0;
            still |= moves || routine.writes(port) ? 0 : 1 << port;
        }
        return new Unrolling(new Step(vectors, listed, width, still), sweep);
    }

    /** The vectors of a step share most of the loads that repeat one element. */
    private static int costOf(Routine routine) {
        int cost = 0;
        for (Instruction each : routine.instructions()) {
            Instruction load = each.primitive() == Primitive.FROM_FLOAT16
                    ? routine.instructions().get(each.first())
                    : each;
            boolean shared = load.primitive() == Primitive.LOAD
                    && routine.ports().get((int) load.detail()).uniform();
            cost += shared ? 1 : each.primitive().cost();
        }
        return cost;
    }

    private static boolean isSmall(Outer loop) {
        boolean small = loop.turns() <= MOST_TURNS;
        for (long step : loop.steps()) {
            small &= step >= 0 && step <= NEAR;
        }
        return small;
    }

    private static List<List<Long>> repeated(List<List<Long>> vectors, Outer loop) {
        List<List<Long>> all = new ArrayList<>();
        for (int turn = 0; turn < loop.turns(); turn++) {
            for (List<Long> offsets : vectors) {
                all.add(moved(offsets, loop.steps(), turn));
            }
        }
        return all;
    }

    private static List<Long> moved(List<Long> offsets, long[] steps, int turns) {
        List<Long> moved = new ArrayList<>();
        for (int port = 0; port < offsets.size(); port++) {
            moved.add(offsets.get(port) + turns * steps[port]);
        }
        return moved;
    }
}
