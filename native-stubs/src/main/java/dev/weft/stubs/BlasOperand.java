package dev.weft.stubs;

import dev.weft.memory.Tensor;
import dev.weft.stubs.internal.Lines;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A matrix view as the arguments of a CBLAS routine: a pointer, a leading dimension, and an order or a transpose flag.
 *
 * <p>The pointer is into the view's own memory if that is native, no mapped file, aligned and in native byte order, one axis has
 * stride 1, and the other's stride is at least the first's extent and fits an int. Any other view is packed into a
 * row-major temporary. Use an operand on the thread that made it, and close it.
 */
public final class BlasOperand implements AutoCloseable {
    /** {@code CblasRowMajor}. */
    public static final int ROW_MAJOR = 101;
    /** {@code CblasColMajor}. */
    public static final int COLUMN_MAJOR = 102;

    private static final int NO_TRANSPOSE = 111;
    private static final int TRANSPOSE = 112;

    private final Arena arena = Arena.ofConfined();
    private final Tensor view;
    private final boolean isOutput;
    private final @Nullable Tensor packed;
    private final Lines lines;
    /** Whether the packed copy holds values, so that a routine which never ran cannot erase an output. */
    private boolean filled;

    private BlasOperand(Tensor view, boolean isOutput, boolean read, BlasOperand... inputs) {
        this.view = view;
        this.isOutput = isOutput;
        Lines own = Lines.of(view);
        if (own != null && Arrays.stream(inputs).noneMatch(input -> own.mayOverlap(input.lines))) {
            this.packed = null;
            this.lines = own;
            return;
        }
        try {
            this.packed = read ? view.copy(arena) : Tensor.allocate(arena, view.dtype(), view.shape());
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
        this.lines = Objects.requireNonNull(Lines.of(packed));
        this.filled = read;
    }

    /**
     * Returns the operand for a matrix that a routine only reads. It may have any element type.
     *
     * @throws IllegalArgumentException unless it has rank 2 and both extents fit an int
     */
    public static BlasOperand input(Tensor matrix) {
        refuse(matrix, obstacle(matrix, false));
        return new BlasOperand(matrix, false, true);
    }

    /**
     * Returns the operand for a matrix that a routine writes, and may read. It is packed also if it overlaps one of the
     * routine's {@code inputs}, which BLAS forbids. A packed output reaches the view when it is {@linkplain #close
     * closed}.
     *
     * @throws IllegalArgumentException as for an {@linkplain #input input}, or if it is read-only, or a broadcast,
     *     windows or a pad repeats its elements
     */
    public static BlasOperand output(Tensor matrix, BlasOperand... inputs) {
        refuse(matrix, obstacle(matrix, true));
        return new BlasOperand(matrix, true, true, inputs);
    }

    /** An output whose old values are not needed. It writes nothing back unless it is {@link #markFilled marked}. */
    static BlasOperand blank(Tensor matrix, BlasOperand... inputs) {
        return new BlasOperand(matrix, true, false, inputs);
    }

    void markFilled() {
        filled = true;
    }

    /** Why a view cannot be an operand, or null. */
    static @Nullable String obstacle(Tensor matrix, boolean isOutput) {
        if (matrix.shape().rank() != 2) {
            return "has rank " + matrix.shape().rank() + ", not 2";
        }
        long longest = Math.max(matrix.shape().extent(0), matrix.shape().extent(1));
        if (longest > Integer.MAX_VALUE) {
            return "has the extent " + longest + ", past CBLAS's limit of 2^31 - 1";
        }
        if (isOutput && matrix.segment().isReadOnly()) {
            return "is read-only";
        }
        boolean repeats = isOutput && IndexMap.of(matrix.layout()).aliasing() == Aliasing.CERTAIN;
        return repeats ? "repeats elements, through a broadcast, windows or a pad" : null;
    }

    private static void refuse(Tensor matrix, @Nullable String obstacle) {
        if (obstacle != null) {
            throw new IllegalArgumentException("pass " + matrix.describe() + " to BLAS: it " + obstacle);
        }
    }

    /** Returns the memory from the first element to the last. That of an input is read-only. */
    public MemorySegment pointer() {
        return isOutput ? lines.memory() : lines.memory().asReadOnly();
    }

    /** Returns the elements from one row to the next or, in {@link #COLUMN_MAJOR} order, from one column to the next. */
    public int leadingDimension() {
        return lines.pitch();
    }

    /**
     * Returns {@link #ROW_MAJOR} or {@link #COLUMN_MAJOR}, as the matrix lies at the pointer. An output has no
     * transpose flag, so call the routine in its order.
     */
    public int order() {
        return lines.areRows() ? ROW_MAJOR : COLUMN_MAJOR;
    }

    /**
     * Returns the flag, {@code CblasNoTrans} or {@code CblasTrans}, with which a routine that is called in this order
     * sees the matrix as the view shows it.
     *
     * @throws IllegalArgumentException unless the order is {@link #ROW_MAJOR} or {@link #COLUMN_MAJOR}
     */
    public int transposeFlag(int order) {
        if (order != ROW_MAJOR && order != COLUMN_MAJOR) {
            throw new IllegalArgumentException(
                    "transpose flag of " + view.describe() + ": the order is " + order + ", not 101 or 102");
        }
        return order == order() ? NO_TRANSPOSE : TRANSPOSE;
    }

    /** Returns whether the pointer is to a temporary, and not into the view's own memory. */
    public boolean isPacked() {
        return packed != null;
    }

    /** Copies a packed output to its view, and frees the temporary. A second call does nothing. */
    @Override
    public void close() {
        if (arena.scope().isAlive()) {
            try (arena) {
                if (isOutput && filled && packed != null) {
                    packed.copyTo(view);
                }
            }
        }
    }

    /** Returns a text such as {@code float32[3, 4] in place, column-major, leading dimension 8}. */
    @Override
    public String toString() {
        return view.describe() + (isPacked() ? " packed, " : " in place, ") + (lines.areRows() ? "row" : "column")
                + "-major, leading dimension " + lines.pitch();
    }
}
