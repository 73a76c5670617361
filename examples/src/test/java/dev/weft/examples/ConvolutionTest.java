package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.weft.memory.Tensor;
import dev.weft.stubs.Blas;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses OpenBLAS, or the library that the property {@code weft.blas} names. Small integers keep the sums exact. */
class ConvolutionTest {
    private static final String LIBRARY = System.getProperty("weft.blas", "libopenblas.so.0");
    private static final int BATCH = 2;
    private static final int IN = 3;
    private static final int OUT = 4;
    private static final int HEIGHT = 9;
    private static final int WIDTH = 12;

    private static Blas blas;

    private final SplittableRandom random = new SplittableRandom(1);

    @BeforeAll
    static void load() {
        try {
            blas = Blas.load(LIBRARY);
        } catch (IllegalArgumentException e) {
            String message = "ConvolutionTest did not run. It needs OpenBLAS (Debian's libopenblas0), "
                    + "or -Dweft.blas=LIBRARY. " + e.getMessage();
            assertNull(System.getProperty("weft.blas"), message);
            System.err.println(message);
            abort(message);
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 3, 1, 1", "3, 3, 1, 2", "1, 1, 0, 1", "2, 5, 0, 3", "7, 7, 3, 2", "9, 12, 0, 1", "1, 2, 2, 1"})
    void agreesWithNestedLoops(int kh, int kw, int padding, int stride) {
        float[] images = smallIntegers(BATCH * IN * HEIGHT * WIDTH);
        float[] filters = smallIntegers(OUT * IN * kh * kw);
        Tensor result = new Convolution(blas, padding, stride)
                .apply(
                        Arena.ofAuto(),
                        Tensor.wrap(images, BATCH, IN, HEIGHT, WIDTH),
                        Tensor.wrap(filters, OUT, IN, kh, kw));

        int rows = (HEIGHT + 2 * padding - kh) / stride + 1;
        int columns = (WIDTH + 2 * padding - kw) / stride + 1;
        assertEquals(Shape.of(BATCH, OUT, rows, columns), result.shape());
        for (int n = 0; n < BATCH; n++) {
            for (int out = 0; out < OUT; out++) {
                for (int y = 0; y < rows; y++) {
                    for (int x = 0; x < columns; x++) {
                        float sum = 0;
                        for (int k = 0; k < IN * kh * kw; k++) {
                            int row = y * stride - padding + k / kw % kh;
                            int column = x * stride - padding + k % kw;
                            if (row >= 0 && row < HEIGHT && column >= 0 && column < WIDTH) {
                                float pixel = images[((n * IN + k / (kh * kw)) * HEIGHT + row) * WIDTH + column];
                                sum += pixel * filters[out * IN * kh * kw + k];
                            }
                        }
                        assertEquals(sum, result.getFloat(n, out, y, x), 0);
                    }
                }
            }
        }
    }

    @Test
    void printsTheEdgesOfASquare() {
        assertEquals("""
                float32[1, 1, 4, 4]
                [[[[  0.   0.   0.   0.]
                   [  0.   9.   0.  -9.]
                   [  0.  12.   0. -12.]
                   [  0.   3.   0.  -3.]]]]
                """, Console.outputOf(() -> Convolution.main(new String[] {LIBRARY})));
    }

    private float[] smallIntegers(int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextInt(-9, 10);
        }
        return values;
    }
}
