package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.stubs.internal.Gemm;
import dev.weft.stubs.internal.Libraries;
import java.lang.foreign.SymbolLookup;
import org.jspecify.annotations.Nullable;

/**
 * Matrix products of any views, by a CBLAS library of your choice. {@link BlasOperand} serves its other routines. It
 * needs native access, but not the C kernels. Many threads may share an instance if the library allows that.
 */
public final class Blas {
    private final Gemm floats;
    private final Gemm doubles;

    private Blas(SymbolLookup library) {
        this.floats = new Gemm(library, "cblas_sgemm", JAVA_FLOAT);
        this.doubles = new Gemm(library, "cblas_dgemm", JAVA_DOUBLE);
    }

    /**
     * Loads a library for the life of the JVM, and {@linkplain #of links} to it. Debian's OpenBLAS is {@code
     * Blas.load("libopenblas.so.0")}.
     *
     * @param library a path, or a whole file name for the system's loader to find
     * @throws IllegalArgumentException if it does not load, or lacks {@code cblas_sgemm} or {@code cblas_dgemm}
     */
    public static Blas load(String library) {
        try {
            return of(Libraries.open(library));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "load BLAS \"" + library + "\": " + e.getMessage()
                            + "; give the path or the file name of a CBLAS library, such as libopenblas.so.0 of"
                            + " Debian's package libopenblas0",
                    e);
        }
    }

    /**
     * Links to a library that you have loaded. Its integers may have 32 or 64 bits. Linking is slow, so keep the result.
     * A routine's name may end in {@code 64_} or {@code _64}, or start with {@code scipy_} as in the wheels of NumPy
     * and SciPy. For other names, pass a look-up that renames them.
     *
     * @throws IllegalArgumentException if it lacks {@code cblas_sgemm} or {@code cblas_dgemm}
     */
    public static Blas of(SymbolLookup library) {
        return new Blas(library);
    }

    /** Sets {@code c} to the {@linkplain #gemm(double, Tensor, Tensor, double, Tensor) product} of a and b. */
    public void gemm(Tensor a, Tensor b, Tensor c) {
        gemm(1, a, b, 0, c);
    }

    /**
     * Sets {@code c} to {@code alpha * a @ b + beta * c}. Each view is used in place where it {@linkplain BlasOperand
     * can be}. With a beta of 0, the old values of c do not count, even if they are NaN. If c overlaps a or b, the
     * result is as if those were read first.
     *
     * @throws IllegalArgumentException unless the shapes are [m, k], [k, n] and [m, n] with extents that fit an int,
     *     and all are float32 or all float64; or if c is read-only, or a broadcast, windows or a pad repeats its
     *     elements
     * @throws IllegalStateException if the arena of a matrix or of the library is closed
     * @throws WrongThreadException if such an arena is confined to another thread
     */
    public void gemm(double alpha, Tensor a, Tensor b, double beta, Tensor c) {
        String obstacle = obstacle(a, b, c);
        if (obstacle != null) {
            throw new IllegalArgumentException(
                    "gemm " + a.describe() + " by " + b.describe() + " into " + c.describe() + ": " + obstacle);
        }
        if (c.shape().size() == 0) {
            return;
        }
        long m = c.shape().extent(0);
        long n = c.shape().extent(1);
        long k = a.shape().extent(1);
        try (BlasOperand left = BlasOperand.input(a);
                BlasOperand right = BlasOperand.input(b);
                BlasOperand result =
                        beta == 0 ? BlasOperand.blank(c, left, right) : BlasOperand.output(c, left, right)) {
            (c.dtype() == DType.FLOAT32 ? floats : doubles).call(m, n, k, alpha, left, right, beta, result);
            result.markFilled();
        }
    }

    private static @Nullable String obstacle(Tensor a, Tensor b, Tensor c) {
        Tensor[] matrices = {a, b, c};
        for (int k = 0; k < matrices.length; k++) {
            String obstacle = BlasOperand.obstacle(matrices[k], k == 2);
            if (obstacle != null) {
                return "matrix " + "abc".charAt(k) + " " + obstacle;
            }
        }
        boolean real = c.dtype() == DType.FLOAT32 || c.dtype() == DType.FLOAT64;
        if (!real || a.dtype() != c.dtype() || b.dtype() != c.dtype()) {
            return "all three must be float32, or all float64";
        }
        boolean fit = a.shape().extent(1) == b.shape().extent(0)
                && a.shape().extent(0) == c.shape().extent(0)
                && b.shape().extent(1) == c.shape().extent(1);
        return fit ? null : "the shapes must be [m, k], [k, n] and [m, n]";
    }
}
