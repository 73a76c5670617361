package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.stream.IntStream;

/**
 * A layout in a {@link Constraint}: a {@link Variable}, a constant {@link BufferLayout}, or one that follows from
 * either. Expressions are immutable values. A negative axis counts from the last.
 */
public sealed interface Expression permits Variable, BufferLayout, Derived {
    /** Returns the shape that the layout has. */
    Shape shape();

    /**
     * Returns the layout of the same memory, where axis {@code k} is this one's axis {@code axes[k]}.
     *
     * @throws IllegalArgumentException unless each axis is named once
     */
    default Expression permute(int... axes) {
        return new Derived(this, Derivation.Permute.of(shape(), axes));
    }

    /** Returns the layout of the same memory, with the order of the axes reversed. */
    default Expression transpose() {
        return permute(IntStream.range(0, shape().rank()).map(axis -> -1 - axis).toArray());
    }

    /**
     * Returns the layout of the same memory in another shape, with the positions in the same row-major order. One
     * extent may be -1, and is then inferred.
     *
     * <p>The result has no value where the new axes cut the old strides unevenly, as when a column-major {@code [2, 3]}
     * becomes {@code [3, 2]}. No constraint on it holds then.
     *
     * @throws IllegalArgumentException unless the extents make a shape of this size
     */
    default Expression reshape(long... extents) {
        return new Derived(this, Derivation.Reshape.of(shape(), extents));
    }

    /** {@linkplain #reshape(long...) Reshapes} to the extents of a shape. */
    default Expression reshape(Shape shape) {
        return reshape(shape.toArray());
    }

    /**
     * Returns the layout of the same memory, repeated along new leading axes and along axes of extent 1.
     *
     * @throws IllegalArgumentException unless the shape broadcasts to these extents by NumPy's rule
     */
    default Expression broadcast(long... extents) {
        return new Derived(this, Derivation.Expand.of(shape(), extents));
    }

    /** {@linkplain #broadcast(long...) Broadcasts} to the extents of a shape. */
    default Expression broadcast(Shape shape) {
        return broadcast(shape.toArray());
    }

    /**
     * Returns the layout of a new buffer that lacks these axes, as a sum over them does, and that keeps the order and
     * the blocks of the others.
     *
     * @throws IllegalArgumentException if an axis does not exist, or is named twice
     */
    default Expression reduce(int... axes) {
        return new Derived(this, Derivation.Reduce.of(shape(), axes));
    }
}
