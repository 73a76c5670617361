package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.bench.race.Child;
import dev.weft.bench.report.Table;
import dev.weft.bench.suite.FrameJob.Way;
import dev.weft.bench.timing.Turns;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Fresh processes in turns: the {@link FrameJob} beside a plain loop, and a first transpose of 100 MB beside NumPy's. */
final class ColdStart {
    private static final int SIDE = 5000;

    private ColdStart() {}

    static void run(Session session) throws IOException {
        int rounds = session.quick() ? 3 : 9;
        frames(session, List.of(100, 1000), rounds);
        session.out().println();
        transpose(session, rounds);
    }

    static void frames(Session session, List<Integer> counts, int rounds) throws IOException {
        List<Way> ways = new ArrayList<>(List.of(Way.values()));
        if (StubsLoader.stubs(Settings.current()) == null) {
            ways.remove(Way.STUBS);
        }
        Table table = new Table(
                session.out(),
                List.of(id(counts.getLast(), Way.STUBS)),
                List.of("work", "Weft", "plain loop", "time taken"));
        for (int count : counts) {
            double[][] turns = new double[ways.size()][rounds];
            for (int round = 0; round < rounds; round++) {
                for (int k = 0; k < ways.size(); k++) {
                    turns[k][round] = seconds(Child.java(FrameJob.class, ways.get(k), count));
                }
            }
            double loop = Turns.median(turns[ways.indexOf(Way.LOOP)]);
            for (Way way : ways) {
                if (way != Way.LOOP) {
                    double weft = Turns.median(turns[ways.indexOf(way)]);
                    session.result(id(count, way), weft).addProperty("loop_seconds", loop);
                    table.row(id(count, way), Table.time(weft), Table.time(loop), Table.ratio(weft / loop));
                }
            }
        }
    }

    private static String id(int frames, Way way) {
        return frames + "-frames-" + way.name().toLowerCase(Locale.ROOT);
    }

    private static void transpose(Session session, int rounds) throws IOException {
        double[] weft = new double[rounds];
        double[] numpy = new double[weft.length];
        for (int round = 0; round < weft.length; round++) {
            numpy[round] = seconds(Child.python(session.python(), "cold.py", SIDE));
            weft[round] = seconds(Child.java(FirstCall.class, SIDE));
        }
        String id = "first-transpose";
        session.result(id, Turns.median(weft)).addProperty("numpy_seconds", Turns.median(numpy));
        new Table(session.out(), List.of(id), List.of("work", "Weft", "NumPy", "of NumPy"))
                .row(
                        id,
                        Table.time(Turns.median(weft)),
                        Table.time(Turns.median(numpy)),
                        Table.ratio(Turns.median(numpy) / Turns.median(weft)));
    }

    private static double seconds(Child child) {
        try (child) {
            return Double.parseDouble(child.receive());
        }
    }

    static boolean isTranspose(MemorySegment source, MemorySegment target, long side) {
        for (long k = 0; k < side * side; k++) {
            if (target.getAtIndex(JAVA_INT_UNALIGNED, k)
                    != source.getAtIndex(JAVA_INT_UNALIGNED, k % side * side + k / side)) {
                return false;
            }
        }
        return true;
    }

    /** Both tensors are written before the clock starts, by code that warms none of Weft's. */
    static final class FirstCall {
        private FirstCall() {}

        static void main(String[] arguments) {
            long side = Long.parseLong(arguments[0]);
            Tensor source = Tensor.allocate(Arena.global(), DType.FLOAT32, side, side);
            Tensor target = Tensor.allocate(Arena.global(), DType.FLOAT32, side, side);
            MemorySegment elements = source.segment();
            for (int k = 0; k < side * side; k++) {
                elements.setAtIndex(JAVA_INT_UNALIGNED, k, k);
            }
            target.segment().fill((byte) 1);
            long start = System.nanoTime();
            source.permute(1, 0).copyTo(target);
            long nanos = System.nanoTime() - start;
            if (!isTranspose(elements, target.segment(), side)) {
                throw new IllegalStateException("the first transpose gave a wrong result");
            }
            System.out.println(nanos / 1e9);
        }
    }
}
