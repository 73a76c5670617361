package dev.weft.bench.suite;

import dev.weft.bench.race.NumpySums;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Operands;
import dev.weft.memory.Accessor;
import dev.weft.memory.DType;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Sums over each axis of dense and transposed matrices, in turns with NumPy's. */
final class SumRace {
    /** NumPy adds the rows of a matrix one after another, and drifts. */
    private static final double NUMPY_TOLERANCE = 1e-2;

    private static final double TOLERANCE = 1e-6;

    private record Matrix(DType dtype, long rows, long columns) {}

    private static final List<Matrix> MATRICES = List.of(
            new Matrix(DType.FLOAT32, 512, 512),
            new Matrix(DType.FLOAT32, 1 << 20, 3),
            new Matrix(DType.FLOAT32, 4096, 4096),
            new Matrix(DType.FLOAT32, 60, 70),
            new Matrix(DType.FLOAT32, 50_000, 20),
            new Matrix(DType.FLOAT32, 20_000, 100),
            new Matrix(DType.FLOAT32, 3, 1 << 20),
            new Matrix(DType.FLOAT64, 1000, 1000),
            new Matrix(DType.INT64, 1000, 1000),
            new Matrix(DType.INT32, 1000, 1000),
            new Matrix(DType.UINT8, 1080 * 1920, 3));

    private SumRace() {}

    /** The sum over an axis of a matrix, or of its transpose. */
    record Case(DType dtype, Shape shape, boolean transposed, int axis) {
        String id() {
            String extents =
                    LongStream.of(shape.toArray()).mapToObj(Long::toString).collect(Collectors.joining("x"));
            return "sum-" + dtype + "-" + extents + (transposed ? "-transposed" : "") + "-axis" + axis;
        }

        Tensor view(Tensor dense) {
            return transposed ? dense.transpose() : dense;
        }

        /** Sums once, and returns the results if they are right. */
        Tensor checkedSums(Tensor dense, Arena arena) {
            Tensor sums = Reductions.sum(arena, view(dense), axis);
            Accessor terms = Accessor.of(axis == 0 ? view(dense).transpose() : view(dense));
            Tensor expected = Tensor.allocate(arena, sums.dtype(), sums.shape());
            for (long i = 0; i < terms.shape().extent(0); i++) {
                long exact = 0;
                for (long j = 0; j < terms.shape().extent(1); j++) {
                    exact += terms.getLong(i, j);
                }
                expected.setLong(exact, i);
                if (sums.getDouble(i) != expected.getDouble(i)
                        && !isNear(sums.getDouble(i), (double) exact, TOLERANCE)) {
                    throw new IllegalStateException(id() + ": wrong result");
                }
            }
            return sums;
        }
    }

    static void run(Session session, NumpySums numpy) {
        List<Case> cases = new ArrayList<>();
        for (Matrix matrix : session.quick() ? MATRICES.subList(0, 2) : MATRICES) {
            for (int variant = 0; variant < 4; variant++) {
                cases.add(
                        new Case(matrix.dtype(), Shape.of(matrix.rows(), matrix.columns()), variant >= 2, variant % 2));
            }
        }
        Table table = new Table(
                session.out(), cases.stream().map(Case::id).toList(), List.of("sum", "Weft", "NumPy", "of NumPy"));
        double worst = Double.POSITIVE_INFINITY;
        for (Case sum : cases) {
            double[] seconds = race(session, sum, numpy);
            worst = Math.min(worst, seconds[1] / seconds[0]);
            session.result(sum.id(), seconds[0]).addProperty("numpy_seconds", seconds[1]);
            table.row(sum.id(), Table.time(seconds[0]), Table.time(seconds[1]), Table.ratio(seconds[1] / seconds[0]));
        }
        session.out().println("\nAt worst, Weft has " + Table.ratio(worst) + " of NumPy's speed");
    }

    private static double[] race(Session session, Case sum, NumpySums numpy) {
        try (Arena arena = Arena.ofShared()) {
            Tensor dense = new Operands(arena, session.conditions().heap()).elements(sum.dtype(), sum.shape());
            Tensor sums = sum.checkedSums(dense, arena);
            double theirs = numpy.prepare(dense, sum.transposed(), sum.axis());
            double ours = NumpySums.checksum(sums.toDoubleArray());
            if (!isNear(theirs, ours, NUMPY_TOLERANCE)) {
                throw new IllegalStateException(sum.id() + ": NumPy's checksum is " + theirs + ", and Weft's " + ours);
            }
            int[] axes = {sum.axis()};
            Threads threads = Threads.upTo(session.conditions().threads());
            Turns.Rival weft = Turns.of(() -> Reductions.sum(sum.view(dense), axes, sums, threads));
            Turns.warmUp(weft);
            return Turns.duel(weft, numpy);
        }
    }

    private static boolean isNear(double value, double expected, double tolerance) {
        return Math.abs(value - expected) <= tolerance * expected;
    }
}
