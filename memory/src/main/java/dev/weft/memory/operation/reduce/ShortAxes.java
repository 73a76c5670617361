package dev.weft.memory.operation.reduce;

import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.expression.Arithmetic.binary;
import static dev.weft.memory.expression.Arithmetic.cast;
import static dev.weft.memory.expression.Arithmetic.isNaN;
import static dev.weft.memory.expression.Arithmetic.where;

import dev.weft.memory.DType;
import dev.weft.memory.expression.Comparison;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Op;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.tile.AxisOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Reduces short axes by a formula of their slices, as pooling and binning need. A fold would be called for a few short rows
 * at a time. The choice fixes the bits of a sum, so it depends on the formula and its layouts alone.
 *
 * @param axes those of the reduced axes that are taken in this way
 */
record ShortAxes(Operator operator, Expression terms, AxisSet axes) {
    /** A smaller job does not repay building the formula. */
    private static final int FEWEST_ELEMENTS = 16 << 10;

    /** With more elements behind each result, the folds have long rows or many of them. */
    private static final int MOST_TERMS = 64;

    private static final int MOST_SLICES = 16;

    /** With more slices, a search in Java is quicker than its formula. */
    private static final int MOST_SEARCHED = 2;

    private static final int MOST_NODES = 128;

    /** The elements that a kept axis must span between two slices. */
    private static final int SHORTEST_RUN = 16;

    /** Slices that lie so many elements apart are long rows, on which a fold is quicker. */
    private static final int LONG_ROW = 1024;

    /** Where a fold must follow, fewer slices do not repay the extra pass, and more crowd the cache. */
    private static final int FEWEST_BEFORE_FOLD = 4;

    private static final int MOST_BEFORE_FOLD = 8;

    static ShortAxes among(Operator operator, Expression terms, AxisSet reduced) {
        ShortAxes none = new ShortAxes(operator, terms, AxisSet.NONE);
        if (terms.size() < FEWEST_ELEMENTS || terms.resizes()) {
            return none;
        }
        long count = terms.size() / reduced.collapsedIn(terms.shape()).size();
        if (count > MOST_TERMS) {
            return none;
        }
        long most = Math.min(
                operator.searches() ? MOST_SEARCHED : MOST_SLICES,
                MOST_NODES / terms.nodes().size());
        long[] strides = AxisOrder.strides(terms.leader().map());
        AxisSet chosen = AxisSet.NONE;
        long slices = 1;
        boolean gains = operator.searches();
        for (int axis : AxisOrder.slowestFirst(strides)) {
            long extent = terms.extent(axis);
            if (reduced.has(axis) && extent > 1 && slices * extent <= most && hasRuns(terms, reduced, strides, axis)) {
                chosen = chosen.with(axis);
                slices *= extent;
                gains |= Math.abs(strides[axis]) < LONG_ROW;
            }
        }
        boolean pays = slices == count ? gains : slices >= FEWEST_BEFORE_FOLD && slices <= MOST_BEFORE_FOLD;
        return pays ? new ShortAxes(operator, terms, chosen) : none;
    }

    /** Whether some kept axis runs no slower than this one, and far enough to fill vectors. */
    private static boolean hasRuns(Expression terms, AxisSet reduced, long[] strides, int axis) {
        for (int kept = 0; kept < strides.length; kept++) {
            long stride = Math.abs(strides[kept]);
            if (!reduced.has(kept)
                    && stride <= Math.abs(strides[axis])
                    && stride * terms.extent(kept) >= SHORTEST_RUN) {
                return true;
            }
        }
        return false;
    }

    boolean isEmpty() {
        return axes.bits() == 0;
    }

    /** The partial results for a target of this type, with an extent of 1 on each of the axes. */
    Expression reduce(DType target) {
        DType dtype = terms.dtype();
        if (operator.searches()) {
            List<Expression> pair = slices(terms);
            return position(pair.getFirst(), pair.getLast());
        }
        if (operator != Operator.SUM) {
            return pairwise(operator == Operator.MIN ? Op.MINIMUM : Op.MAXIMUM, slices(terms));
        }
        // So few narrow integers cannot overflow an int32.
        boolean isNarrow = !isFloat(dtype) && dtype.byteSize() < Integer.BYTES;
        Expression sum =
                pairwise(Op.ADD, slices(cast(terms, isNarrow ? DType.INT32 : operator.partialOf(dtype, target))));
        // A sum starts from 0.0, so it is never -0.0.
        return isFloat(dtype) ? binary(Op.ADD, sum, Expression.literal(0)) : sum;
    }

    private List<Expression> slices(Expression whole) {
        List<Expression> slices = List.of(whole);
        for (int axis = 0; axis < whole.rank(); axis++) {
            if (axes.has(axis)) {
                List<Expression> thinner = new ArrayList<>();
                for (Expression slice : slices) {
                    for (long k = 0; k < whole.extent(axis); k++) {
                        thinner.add(slice.narrow(axis, k, 1));
                    }
                }
                slices = thinner;
            }
        }
        return slices;
    }

    private static Expression pairwise(Op op, List<Expression> slices) {
        int half = slices.size() / 2;
        return half == 0
                ? slices.getFirst()
                : binary(op, pairwise(op, slices.subList(0, half)), pairwise(op, slices.subList(half, slices.size())));
    }

    /** The first of equals wins, and the first NaN beats all. */
    private Expression position(Expression first, Expression second) {
        Expression noBetter = operator == Operator.ARGMIN
                ? Comparison.of(Op.LESS_EQUAL, first, second)
                : Comparison.of(Op.LESS_EQUAL, second, first);
        return where(
                binary(Op.OR, noBetter, isNaN(first)),
                Expression.number(0, DType.INT32),
                Expression.number(1, DType.INT32));
    }
}
