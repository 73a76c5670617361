package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How near the sums of floats come to the exact ones, and what leaves their bits alone. */
class FloatSumsTest {
    private final Arena arena = Arena.ofAuto();

    /**
     * The terms have few enough bits for a long to sum them exactly. On such terms NumPy's pairwise sum of a row is off by
     * up to 2.4 units in the last place, and a running sum by hundreds.
     */
    @Test
    void sumsAreAsNearTheExactAsNumpysBestOnEveryAxis() {
        for (long[] extents : new long[][] {{70_003, 3}, {1, 100_003}, {3001, 33}, {5, 130, 120}}) {
            for (DType dtype : List.of(FLOAT32, FLOAT64)) {
                Shape shape = Shape.of(extents);
                long bound = dtype == FLOAT32 ? 1L << 24 : 1L << 45;
                Tensor terms = Tensor.wrap(
                        new SplittableRandom(7).longs(shape.size(), 0, bound).toArray(), extents);
                Tensor source = Tensor.allocate(arena, dtype, shape);
                terms.castTo(source);
                for (int axis = 0; axis < extents.length; axis++) {
                    long[] exact = Reductions.sum(arena, terms, axis).toLongArray();
                    long[] sums = Reductions.sum(arena, source, axis).toLongArray();
                    for (int k = 0; k < exact.length; k++) {
                        double unit = dtype == FLOAT32 ? Math.ulp((float) exact[k]) : Math.ulp((double) exact[k]);
                        assertEquals(0, (double) (sums[k] - exact[k]), 2.4 * unit, source::describe);
                    }
                }
            }
        }
    }

    @Test
    void aConstantDoesNotDrift() {
        Tensor tenths = Tensor.wrap(new float[] {0.1f}).broadcast(1_000_003, 2);
        double exact = 1_000_003 * (double) 0.1f;
        assertEquals(exact, Reductions.sum(arena, tenths, 0).getDouble(1), 2 * Math.ulp((float) exact));
        Tensor row = tenths.select(1, 0).copy(arena);
        assertEquals(exact, Reductions.sum(row).getDouble(), 2 * Math.ulp((float) exact));
    }

    @Test
    void aSumOfNegativeZerosIsZeroAsInNumpy() {
        Tensor zeros = Tensor.wrap(new float[] {-0f}).broadcast(8, 40).copy(arena);
        assertEquals(0, Reductions.sum(arena, zeros, 0).getBits(39));
        assertEquals(0, Reductions.sum(arena, zeros, 1).getBits(7));
    }

    @Test
    void threadsChangeNoBit() {
        assertSameBits(new Settings(0, Map.of(Knob.THREAD_KIB, 64)), noise(Shape.of(90_000)));
    }

    @Test
    void theVectorWidthChangesNoBit() {
        for (int bits : TestSettings.WIDTHS) {
            assertSameBits(TestSettings.at(bits), noise(Shape.of(9000)));
        }
    }

    /** Sums 4500 values or a multiple, as matrices of several shapes: from an array on an settings, and as they are. */
    private void assertSameBits(Settings settings, Tensor values) {
        Tensor array = Tensor.wrap(values.toFloatArray());
        for (long columns : new long[] {1, 3, 100, 4500}) {
            for (int axis = 0; axis < 2; axis++) {
                int[] axes = {axis};
                Tensor first = Reductions.sum(arena, values.reshape(-1, columns), axis);
                Tensor again = Tensor.allocate(arena, FLOAT32, first.shape());
                settings.run(() -> Reductions.sum(array.reshape(-1, columns), axes, again, Threads.upTo(5)));
                Oracles.assertSameMemory(first, again, columns + " columns over axis " + axis + " on " + settings);
            }
        }
    }

    @Test
    void stagingChangesNoBit() {
        for (Shape shape : List.of(Shape.of(1, 9, 4200), Shape.of(2, 1100, 21), Shape.of(1, 2, 33_000))) {
            Tensor source = noise(shape);
            Tensor swapped = Tensor.allocate(arena, FLOAT32, shape).withOrder(ByteOrder.BIG_ENDIAN);
            Tensor inBytes = Oracles.twin(source);
            source.copyTo(swapped);
            for (int axis = 1; axis < 3; axis++) {
                float[] inPlace = Reductions.sum(arena, source, axis).toFloatArray();
                assertArrayEquals(inPlace, Reductions.sum(arena, swapped, axis).toFloatArray());
                assertArrayEquals(inPlace, Reductions.sum(arena, inBytes, axis).toFloatArray());
            }
        }
    }

    @Test
    void aTargetThatOverlapsTheSourceGetsTheSameBits() {
        Tensor source = noise(Shape.of(700, 3, 4));
        Layout layout = Layout.columnMajor(Shape.of(3, 4));
        Tensor apart = Tensor.wrap(arena.allocate(48), FLOAT32, layout);
        Tensor within = Tensor.wrap(source.segment(), FLOAT32, layout);
        Reductions.sum(source, new int[] {0}, apart);
        Reductions.sum(source, new int[] {0}, within);
        assertArrayEquals(apart.toFloatArray(), within.toFloatArray());
    }

    /** Floats whose sums round, so that their order shows. */
    private Tensor noise(Shape shape) {
        double[] values = new SplittableRandom(3).doubles(shape.size(), -1, 1).toArray();
        return Tensor.wrap(values).reshape(shape).cast(arena, FLOAT32);
    }

    @Test
    void aJvmWithoutTheVectorApiGivesTheSameBits() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Roots.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            assertEquals(Roots.checksum(), output.readLine());
        }
    }

    /** Sums enough square roots for vector loops to be wanted. */
    static final class Roots {
        private Roots() {}

        public static void main(String[] args) {
            System.out.println(checksum());
        }

        static String checksum() {
            Tensor row = Tensor.wrap(new float[5000]);
            Elementwise.mapDouble(Tensor.wrap(IntStream.range(0, 5000).toArray()), row, Math::sqrt);
            Tensor rows = row.broadcast(1000, 5000);
            return Reductions.sum(rows).getBits() + " "
                    + Arrays.hashCode(Reductions.sum(Arena.ofAuto(), rows, 0).toFloatArray());
        }
    }
}
