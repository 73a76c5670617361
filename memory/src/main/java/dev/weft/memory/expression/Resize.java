package dev.weft.memory.expression;

import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Computed;
import dev.weft.memory.execution.Operand;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.List;
import java.util.Locale;

/**
 * A source weighed into another shape, as a leaf of a further expression. The leaf's layout leads to {@link Coordinates} of
 * that shape.
 */
public record Resize(Expression source, Filter filter, Shape shape) implements Computed {
    /** The longest axis that can be resized, before and after. */
    private static final int LONGEST = 1 << 24;

    /** Each resize of a resize computes the edges of its boxes again, and takes a level of the stack. */
    private static final int DEEPEST = 8;

    /** Each view of a resize is computed apart, so the work of a resize of several would otherwise grow exponentially. */
    private static final int MOST_INSIDE = 256;

    /** The source with other extents on some axes, in its own type. A refusal's message is the cause alone. */
    public static Expression of(Expression source, Filter filter, int[] axes, long[] extents) {
        Shape shape = resized(source.shape(), axes, extents);
        if (shape.equals(source.shape()) || shape.size() == 0 || filter == Filter.NEAREST) {
            return nearest(source, shape);
        }
        DType dtype = source.dtype();
        if (dtype == DType.BOOL || dtype.isComplex()) {
            throw new IllegalArgumentException("only the nearest element can be taken of " + dtype);
        }
        long[] spacing = Coordinates.spacingOf(shape.toArray());
        if (spacing == null) {
            throw new IllegalArgumentException("the result has too many axes for its size");
        }
        if (depthOf(source) == DEEPEST) {
            throw new IllegalArgumentException(
                    "more than " + DEEPEST + " resizes would follow each other; copy a part to a tensor first");
        }
        if (viewsIn(source) > MOST_INSIDE) {
            throw new IllegalArgumentException("it would compute more than " + MOST_INSIDE
                    + " views of earlier resizes; copy a part to a tensor first");
        }
        Resize resize = new Resize(source, filter, shape);
        Expression weighed = Expression.of(
                Operand.standingFor(resize, Format.nativeOrder(resize.lanes()), Layout.strided(shape, spacing, 0)));
        return Arithmetic.cast(Conversions.isFloat(dtype) ? weighed : Arithmetic.unary(Op.RINT, weighed), dtype);
    }

    private static Shape resized(Shape source, int[] axes, long[] extents) {
        if (axes.length != extents.length) {
            throw new IllegalArgumentException(axes.length + " axes need as many extents, not " + extents.length);
        }
        long[] all = source.toArray();
        boolean[] named = new boolean[all.length];
        for (int k = 0; k < axes.length; k++) {
            if (axes[k] < -all.length || axes[k] >= all.length) {
                throw new IllegalArgumentException("axis " + axes[k] + " is outside rank " + all.length);
            }
            int axis = Math.floorMod(axes[k], all.length);
            if (named[axis]) {
                throw new IllegalArgumentException("axis " + axis + " is named twice");
            }
            if (extents[k] < 0 || (extents[k] != all[axis] && Math.max(extents[k], all[axis]) > LONGEST)) {
                throw new IllegalArgumentException("the extents of axis " + axis + " must be from 0 to " + LONGEST);
            }
            if (all[axis] == 0 && extents[k] > 0) {
                throw new IllegalArgumentException("axis " + axis + " is empty, so there is nothing to weigh");
            }
            named[axis] = true;
            all[axis] = extents[k];
        }
        return Shape.of(all);
    }

    /** A list of indices on each axis. They are worked out in float32, as PyTorch does, which decides the ties. */
    private static Expression nearest(Expression source, Shape shape) {
        Expression result = source;
        for (int axis = 0; axis < shape.rank(); axis++) {
            long from = source.extent(axis);
            long to = shape.extent(axis);
            if (from != to) {
                long[] indices = new long[(int) to];
                float scale = (float) from / to;
                for (int k = 0; k < indices.length; k++) {
                    indices[k] = Math.min((long) (float) ((k + 0.5) * scale), from - 1);
                }
                result = result.take(axis, indices);
            }
        }
        return result;
    }

    private static int depthOf(Expression expression) {
        int depth = 0;
        for (Operand leaf : expression.leaves()) {
            depth = Math.max(depth, leaf.computed() instanceof Resize inner ? 1 + depthOf(inner.source) : 0);
        }
        return depth;
    }

    private static int viewsIn(Expression expression) {
        int views = 0;
        for (Operand leaf : expression.leaves()) {
            views += leaf.computed() instanceof Resize inner ? 1 + viewsIn(inner.source) : 0;
        }
        return views;
    }

    /** The bytes of a copy that would take about as long as an expression's resizes. */
    static double workOf(Expression expression) {
        double work = 0;
        for (Operand leaf : expression.leaves()) {
            if (leaf.computed() instanceof Resize resize) {
                work += Math.min(1, (double) leaf.size() / resize.shape.size())
                        * (resize.source.work() + 2.0 * leaf.byteSize());
            }
        }
        return work;
    }

    /** The type in which it adds: float32 if that holds every element. */
    public DType lanes() {
        DType dtype = source.dtype();
        return dtype == DType.FLOAT32 || dtype.byteSize() < Float.BYTES ? DType.FLOAT32 : DType.FLOAT64;
    }

    @Override
    public List<Operand> inputs() {
        return source.leaves();
    }

    @Override
    public String toString() {
        return "resize(" + source.describe() + ", " + filter.name().toLowerCase(Locale.ROOT) + ", " + shape + ")";
    }
}
