package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.bench.race.Child;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Op;
import dev.weft.bench.workload.Preprocessing;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Fresh processes in turns: the {@link FrameJob} beside a plain loop, the {@link PictureJob} beside Java2D, and a first
 * transpose of 100 MB beside NumPy's.
 */
final class ColdStart {
    private static final int SIDE = 5000;
    private static final int PICTURES = 100;

    private ColdStart() {}

    static void run(Session session) throws IOException {
        int rounds = session.quick() ? 3 : 9;
        frames(session, List.of(100, 1000), rounds);
        session.out().println();
        transpose(session, rounds);
    }

    static void frames(Session session, List<Integer> counts, int rounds) throws IOException {
        Table table = new Table(
                session.out(),
                List.of(Way.STUBS.id(counts.getLast() + "-frames")),
                List.of("work", "Weft", "plain loop", "time taken"));
        for (int count : counts) {
            report(session, table, count + "-frames", inTurns(FrameJob.class, rounds, count), 0);
        }
    }

    static void pictures(Session session) throws IOException {
        List<Workload> workloads = session.workloads().stream()
                .filter(workload -> workload.op() == Op.PREPROCESS)
                .toList();
        if (workloads.isEmpty()) {
            throw new IllegalArgumentException(
                    "the suite pictures needs a preprocess among the workloads, as with --computed 1 --rounds 1");
        }
        String first = "-first-" + PICTURES;
        Table table = new Table(
                session.out(),
                workloads.stream()
                        .map(workload -> Way.STUBS.id(workload.id() + first))
                        .toList(),
                List.of("work", "Weft", "Java2D and a loop", "time taken"));
        for (Workload workload : workloads) {
            Preprocessing work = Objects.requireNonNull(workload.preprocessing());
            Map<Way, List<double[]>> turns = inTurns(
                    PictureJob.class,
                    session.forks(),
                    PICTURES,
                    workload.shape().extent(0),
                    workload.shape().extent(1),
                    work.height(),
                    work.width(),
                    work.antialias());
            report(session, table, workload.id() + first, turns, 0);
            report(session, table, workload.id() + "-warm", turns, 1);
        }
    }

    /** Runs a job in a fresh JVM for each way and round. The job takes the way first, and prints a time on each line. */
    private static Map<Way, List<double[]>> inTurns(Class<?> job, int rounds, Object... arguments) throws IOException {
        List<Way> ways =
                StubsLoader.stubs(Settings.current()) == null ? List.of(Way.LOOP, Way.JAVA) : List.of(Way.values());
        Map<Way, List<double[]>> turns = new EnumMap<>(Way.class);
        for (int round = 0; round < rounds; round++) {
            for (Way way : ways) {
                try (Child child = Child.java(
                        job, Stream.concat(Stream.of(way), Stream.of(arguments)).toArray())) {
                    turns.computeIfAbsent(way, _ -> new ArrayList<>())
                            .add(child.receiveAll().stream()
                                    .mapToDouble(Double::parseDouble)
                                    .toArray());
                }
            }
        }
        return turns;
    }

    /** Adds a row for each of Weft's ways, with the median of one line of its turns. */
    private static void report(Session session, Table table, String work, Map<Way, List<double[]>> turns, int line) {
        double loop = median(Objects.requireNonNull(turns.get(Way.LOOP)), line);
        turns.forEach((way, times) -> {
            if (way != Way.LOOP) {
                double weft = median(times, line);
                session.result(way.id(work), weft).addProperty("loop_seconds", loop);
                table.row(way.id(work), Table.time(weft), Table.time(loop), Table.ratio(weft / loop));
            }
        });
    }

    private static double median(List<double[]> turns, int line) {
        return Turns.median(turns.stream().mapToDouble(times -> times[line]).toArray());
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
