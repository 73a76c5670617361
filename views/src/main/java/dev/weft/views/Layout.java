package dev.weft.views;

/**
 * A map from the positions of a view to the positions of its source.
 *
 * <p>A layout is an immutable value with {@code equals}, {@code hashCode} and a readable {@code toString}, and any
 * thread may call it. Three methods make one, and it then chains with every other:
 *
 * {@snippet :
 * record Sheared(Shape shape) implements Layout {
 *     public Shape sourceShape() {
 *         return shape;
 *     }
 *
 *     public void toSource(long[] position, long[] source) {
 *         source[0] = position[0];
 *         source[1] = (position[0] + position[1]) % shape.extent(1);
 *     }
 * }
 * }
 *
 * <p>A position is an array with one coordinate for each axis. The methods that take one allocate nothing, and neither
 * change nor keep it. Weft remembers a layout's two shapes and none of its other answers, so a table that it reads may
 * change between operations.
 */
public interface Layout extends Viewable<Layout> {
    /** Returns the shape of the source that this layout views. */
    Shape sourceShape();

    /**
     * Writes into {@code source}, another array of the source's rank, where a position lies in the source. The result
     * means nothing unless the position {@linkplain #isInBounds is in bounds}.
     */
    void toSource(long[] position, long[] source);

    /** Returns whether a position lies inside the shape and is not masked. */
    default boolean isInBounds(long[] position) {
        return shape().contains(position);
    }

    /** Returns whether a position {@linkplain #isInBounds is in bounds}, and if so {@linkplain #toSource maps} it. */
    default boolean toSourceChecked(long[] position, long[] source) {
        if (!isInBounds(position)) {
            return false;
        }
        toSource(position, source);
        return true;
    }

    /** Returns what a masked position reads as, before it is cast to a tensor's element type. The default is 0. */
    default Number fillAt(long[] position) {
        return 0L;
    }

    /**
     * Returns how many positions, from this one on along an axis, form a run. Either all of a run are in bounds, and
     * their row-major indices in the source are evenly spaced, or all are masked with equal fills. The default is 1.
     *
     * <p>The position lies inside the shape, and the axis is not negative. The answer may be less than the whole run, and
     * what reaches past the end of the axis is ignored. Weft maps only the first, second and last positions of a run. If
     * those do not fit it maps each position, so a wrong answer can give wrong elements but none outside the source.
     * {@link LayoutCheck} finds wrong answers.
     */
    default long runLength(long[] position, int axis) {
        return 1;
    }

    /**
     * Returns true to declare that no two positions in bounds share a source, so that they may be written in any order
     * and by several threads. The default is false, which is always safe. Weft asks anew in each operation.
     */
    default boolean isOneToOne() {
        return false;
    }

    /** Returns the {@link Chain} that maps through {@code outer} and then through this layout. */
    @Override
    default Layout view(Layout outer) {
        return Chain.of(this, outer);
    }

    /** Returns the layout that maps each position to itself. Steps taken from it apply to any view of this shape. */
    static Layout identity(Shape shape) {
        return new Reshaped(shape, shape);
    }

    /** Returns the layout of a shape over a source of rank 1, with the last axis running fastest. */
    static Layout rowMajor(Shape shape) {
        return new Reshaped(Shape.of(shape.size()), shape);
    }

    /** Returns the layout of a shape over a source of rank 1, with the first axis running fastest. */
    static Layout columnMajor(Shape shape) {
        long[] strides = new long[shape.rank()];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = axis == 0 ? 1 : strides[axis - 1] * shape.extent(axis - 1);
        }
        return strided(shape, strides, 0);
    }

    /**
     * Returns the layout that maps a position to {@code offset + Σ position[k] * strides[k]}. Strides count elements,
     * and may be negative or 0. The source has rank 1 and ends at the last element reached.
     *
     * @throws IllegalArgumentException unless there is one stride for each axis, and every position maps to a number
     *     from 0 to 2^63 - 2
     */
    static Layout strided(Shape shape, long[] strides, long offset) {
        return ExplicitStrides.of(shape, strides, offset);
    }

    /** Returns {@linkplain #morton(Shape, int, int) Morton order} over all the axes. */
    static Layout morton(Shape shape) {
        return shape.rank() == 0 ? rowMajor(shape) : morton(shape, 0, -1);
    }

    /**
     * Returns the layout that interleaves the bits of the coordinates from {@code firstAxis} to {@code lastAxis}, both
     * included. The later axis has the lower bit, and an axis that runs out of bits drops out. The axes before them
     * run slower and those after them faster, as in row-major order. The source has rank 1, and has room for each
     * interleaved extent rounded up to a power of two.
     *
     * @throws IllegalArgumentException if an axis does not exist, or the first comes after the last
     */
    static Layout morton(Shape shape, int firstAxis, int lastAxis) {
        try {
            return Morton.of(shape, firstAxis, lastAxis);
        } catch (IllegalArgumentException e) {
            throw Refusal.of(e, identity(shape), "morton", firstAxis, lastAxis);
        }
    }

    /**
     * Returns CuTe's {@code Swizzle<bits, base, shift>} of the row-major index of a position. A field of {@code bits}
     * bits starts at bit {@code base}, and another {@code |shift|} bits higher. A positive shift xors the higher field
     * into the lower, and a negative one the lower into the higher. The source has rank 1, and the size of the shape,
     * rounded up to a whole block of the indices that change places.
     *
     * @throws IllegalArgumentException if {@code bits} or {@code base} is negative, or the fields overlap or reach past
     *     62 bits
     */
    static Layout swizzled(Shape shape, int bits, int base, int shift) {
        try {
            return Swizzled.of(shape, bits, base, shift);
        } catch (IllegalArgumentException e) {
            throw Refusal.of(e, identity(shape), "swizzled", bits, base, shift);
        }
    }
}
