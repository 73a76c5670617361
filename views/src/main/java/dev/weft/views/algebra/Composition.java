package dev.weft.views.algebra;

import dev.weft.views.algebra.Modes.WeightedDigit;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Strided;

/**
 * Composition in closed form. The simplifier folds each mode of the outer layout into the inner one, which gives the
 * nesting of the result. It then folds the outer layout as a whole, and only if the two agree is the result right.
 */
final class Composition {
    private Composition() {}

    /** The condition of a closed form that two layouts fail. */
    static final class Unmet extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String condition;

        Unmet(String condition) {
            super(condition, null, false, false);
            this.condition = condition;
        }
    }

    static Modes of(Modes inner, Modes outer) {
        checkReach(inner, outer);
        if (outer.size() == 0) {
            return outer.scaled(0);
        }
        Modes result = modeByMode(inner, outer);
        if (!result.flat().equals(Simplifier.compose(inner.flat(), outer.flat()))) {
            throw new Unmet("the modes of " + Failures.text(outer) + " do not add up without a carry between those of "
                    + Coalescing.coalesce(inner));
        }
        return result;
    }

    static void checkReach(Modes inner, Modes outer) {
        if (outer.cosize() > inner.size()) {
            throw new IllegalArgumentException(Failures.text(outer) + " reaches index " + (outer.cosize() - 1)
                    + ", but " + Failures.text(inner) + " has size " + inner.size());
        }
    }

    private static Modes modeByMode(Modes inner, Modes outer) {
        if (outer.extents().isTuple()) {
            return outer.mapModes(k -> modeByMode(inner, outer.mode(k)));
        }
        Strided folded = Simplifier.compose(inner.flat(), outer.flat());
        if (folded == null) {
            throw new Unmet(divisibility(inner, outer));
        }
        return Modes.of(folded);
    }

    /** Which of CuTe's two conditions a mode fails. The simplifier folds every mode that meets both, and some more. */
    private static String divisibility(Modes inner, Modes mode) {
        long extent = mode.size();
        long stride = mode.strides().value();
        for (WeightedDigit digit : inner.digits().reversed()) {
            String place = " fails where " + mode + " crosses the mode " + digit + " of " + Coalescing.coalesce(inner);
            if (stride % digit.extent() == 0) {
                stride /= digit.extent();
                continue;
            }
            if (digit.extent() % stride != 0) {
                return "stride divisibility" + place + " (neither of " + stride + " and " + digit.extent()
                        + " divides the other)";
            }
            long steps = digit.extent() / stride;
            if (extent % steps != 0) {
                return "shape divisibility" + place + " (" + extent + " is no multiple of " + steps + ")";
            }
            extent /= steps;
            stride = 1;
        }
        throw new AssertionError(mode + " divides " + inner + ", yet did not fold");
    }
}
