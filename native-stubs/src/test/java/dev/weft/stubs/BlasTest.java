package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Products by OpenBLAS, or the library that the property {@code weft.blas} names. Small integers keep them exact. */
class BlasTest {
    private static SymbolLookup library;
    private static Blas blas;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Arena arena = Arena.ofAuto();

    enum Kind {
        DENSE,
        TRANSPOSED,
        SLICED,
        SLICED_AND_TRANSPOSED,
        STEPPED,
        FLIPPED,
        ROLLED,
        HEAP,
        MISALIGNED,
        BIG_ENDIAN
    }

    @BeforeAll
    static void load() {
        String named = System.getProperty("weft.blas");
        String file = named == null ? "libopenblas.so.0" : named;
        try {
            blas = Blas.load(file);
        } catch (IllegalArgumentException e) {
            throw Missing.prerequisite(
                    BlasTest.class,
                    "It needs OpenBLAS (Debian's libopenblas0), or -Dweft.blas=LIBRARY. " + e.getMessage(),
                    named != null);
        }
        library = SymbolLookup.libraryLookup(file, Arena.global());
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT32", "FLOAT64"})
    void multipliesEveryKindOfView(DType dtype) {
        long[] extents = {0, 1, 1, 2, 3, 5, 8, 17};
        for (Kind left : Kind.values()) {
            for (Kind right : Kind.values()) {
                for (Kind result : Kind.values()) {
                    long[] mnk = random.ints(3, 0, extents.length)
                            .mapToLong(k -> extents[k])
                            .toArray();
                    check(
                            random.nextInt(-1, 3),
                            matrix(left, dtype, mnk[0], mnk[2]),
                            matrix(right, dtype, mnk[2], mnk[1]),
                            random.nextInt(-1, 3),
                            matrix(result, dtype, mnk[0], mnk[1]));
                }
            }
        }
        check(
                0.5,
                matrix(Kind.SLICED, dtype, 130, 101),
                matrix(Kind.SLICED_AND_TRANSPOSED, dtype, 101, 90),
                0.25,
                matrix(Kind.SLICED_AND_TRANSPOSED, dtype, 130, 90));
    }

    @ParameterizedTest
    @EnumSource
    void aBetaOfZeroForgetsNaN(Kind kind) {
        for (DType dtype : new DType[] {DType.FLOAT32, DType.FLOAT64}) {
            for (long k : new long[] {0, 1, 4}) {
                for (double alpha : new double[] {0, 1}) {
                    Tensor c = matrix(kind, dtype, 3, 5);
                    c.fill(Double.NaN);
                    check(alpha, matrix(kind, dtype, 3, k), matrix(kind, dtype, k, 5), 0, c);
                }
            }
        }
    }

    @Test
    void readsAllBeforeItWritesAnOverlap() {
        Tensor square = matrix(Kind.DENSE, DType.FLOAT64, 40, 40);
        check(1, square.slice("20:, :20"), square.slice(":20, 20:"), 1, square.slice("20:, 20:"));
        check(1, square.slice(":30, :9"), square.slice(":9, 5:35"), 0, square.slice("1:31, 3:33"));
        check(1, square, square.transpose(), 2, square);
    }

    @Test
    void takesPadsBroadcastsAndWindows() {
        Tensor row = matrix(Kind.DENSE, DType.FLOAT32, 1, 6);
        Tensor padded = matrix(Kind.DENSE, DType.FLOAT32, 3, 3).pad(new long[][] {{1, 0}, {0, 0}}, 2);
        check(1, row.slice("0").windows(0, 3), row.slice(":, :3").broadcast(3, 3), 1, padded);
    }

    @Test
    void anOperandServesAnyOtherRoutine() {
        Tensor x = Tensor.wrap(new double[] {1, 2, 3, 4, 5, 6}, 3, 2).copy(arena);
        Tensor y = Tensor.wrap(new double[3], 3, 1);
        try (BlasOperand from = BlasOperand.input(x.slice(":, 1:"));
                BlasOperand to = BlasOperand.output(y, from)) {
            new C(library)
                    .call(
                            "cblas_dcopy",
                            3,
                            from.pointer(),
                            from.leadingDimension(),
                            to.pointer(),
                            to.leadingDimension());
        }
        assertArrayEquals(new double[] {2, 4, 6}, y.toDoubleArray());
    }

    @Test
    void refusesWithTheCause() {
        Tensor square = matrix(Kind.DENSE, DType.FLOAT32, 2, 2);
        Tensor ints = square.reinterpret(DType.INT32);
        Tensor wide = square.slice(":, :1").broadcast(2, 1L << 31);
        Tensor readOnly = Tensor.wrap(square.segment().asReadOnly(), DType.FLOAT32, square.shape());
        refuses(
                "gemm float32[4] by float32[2, 2] into float32[2, 2]: matrix a has rank 1",
                square.reshape(4),
                square,
                square);
        refuses("[m, k], [k, n] and [m, n]", square, square.reshape(1, 4), square);
        refuses("[m, k], [k, n] and [m, n]", square, square, square.slice(":1"));
        refuses("[m, k], [k, n] and [m, n]", square, square, square.slice(":, :1"));
        refuses("float32, or all float64", ints, ints, ints);
        refuses("float32, or all float64", square, matrix(Kind.DENSE, DType.FLOAT64, 2, 2), square);
        refuses("matrix a has the extent 2147483648", wide, wide.transpose(), square);
        refuses("matrix c is read-only", square, square, readOnly);
        refuses("matrix c repeats", square, square, square.slice("0").broadcast(2, 2));
        check(1, readOnly, readOnly, 0, matrix(Kind.DENSE, DType.FLOAT32, 2, 2));
    }

    @ParameterizedTest
    @EnumSource(names = {"DENSE", "STEPPED"})
    void aClosedArenaThrowsAndLosesNothing(Kind kind) {
        Tensor open = matrix(kind, DType.FLOAT32, 2, 2);
        Tensor other = matrix(kind, DType.FLOAT32, 2, 2);
        float[] before = open.toFloatArray();
        Tensor closed;
        try (Arena brief = Arena.ofConfined()) {
            closed = open.copy(brief);
        }
        assertThrows(IllegalStateException.class, () -> blas.gemm(closed, other, open));
        assertThrows(IllegalStateException.class, () -> blas.gemm(other, closed.flip(), open));
        assertThrows(IllegalStateException.class, () -> blas.gemm(open, open, closed));
        assertThrows(IllegalStateException.class, () -> blas.gemm(open, open, closed.flip()));
        assertArrayEquals(before, open.toFloatArray());
    }

    private static void refuses(String cause, Tensor a, Tensor b, Tensor c) {
        String message = assertThrows(IllegalArgumentException.class, () -> blas.gemm(a, b, c))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    /** Compares all the memory behind c, so its gaps too. */
    private static void check(double alpha, Tensor a, Tensor b, double beta, Tensor c) {
        Tensor expected = Tensor.wrap(MemorySegment.ofArray(c.segment().toArray(JAVA_BYTE)), c.dtype(), c.layout())
                .withOrder(c.order());
        for (long i = 0; i < c.shape().extent(0); i++) {
            for (long j = 0; j < c.shape().extent(1); j++) {
                double sum = 0;
                for (long k = 0; k < a.shape().extent(1); k++) {
                    sum += a.getDouble(i, k) * b.getDouble(k, j);
                }
                expected.setDouble(alpha * sum + (beta == 0 ? 0 : beta * c.getDouble(i, j)), i, j);
            }
        }
        blas.gemm(alpha, a, b, beta, c);
        Shape all = Shape.of(c.segment().byteSize() / c.dtype().byteSize());
        Tensor wanted = Tensor.wrap(expected.segment(), c.dtype(), all).withOrder(c.order());
        Tensor found = Tensor.wrap(c.segment(), c.dtype(), all).withOrder(c.order());
        for (long k = 0; k < all.size(); k++) {
            // Adding 0 drops the sign of a zero, which BLAS leaves open.
            assertEquals(
                    wanted.getDouble(k) + 0.0,
                    found.getDouble(k) + 0.0,
                    () -> a.layout() + " by " + b.layout() + " into " + c.layout());
        }
    }

    private Tensor matrix(Kind kind, DType dtype, long rows, long columns) {
        long byteSize = rows * columns * dtype.byteSize();
        Shape shape = Shape.of(rows, columns);
        return switch (kind) {
            case DENSE -> filled(Tensor.allocate(arena, dtype, shape));
            case TRANSPOSED -> matrix(Kind.DENSE, dtype, columns, rows).transpose();
            case SLICED -> matrix(Kind.DENSE, dtype, rows + 1, columns + 3).slice("1:, 2:-1");
            case SLICED_AND_TRANSPOSED ->
                matrix(Kind.SLICED, dtype, columns, rows).transpose();
            case STEPPED -> matrix(Kind.DENSE, dtype, rows, 2 * columns).slice(":, ::2");
            case FLIPPED -> matrix(Kind.DENSE, dtype, rows, columns).flip(random.nextInt(2));
            case ROLLED -> matrix(Kind.DENSE, dtype, rows, columns).roll(1, 1);
            case HEAP -> filled(Tensor.wrap(MemorySegment.ofArray(new byte[(int) byteSize]), dtype, shape));
            case MISALIGNED ->
                filled(Tensor.wrap(arena.allocate(byteSize + 1, 8).asSlice(1), dtype, shape));
            case BIG_ENDIAN -> filled(Tensor.allocate(arena, dtype, shape).withOrder(ByteOrder.BIG_ENDIAN));
        };
    }

    private Tensor filled(Tensor matrix) {
        Tensor flat = matrix.reshape(matrix.shape().size());
        for (long k = 0; k < flat.shape().size(); k++) {
            flat.setLong(random.nextInt(-4, 5), k);
        }
        return matrix;
    }
}
