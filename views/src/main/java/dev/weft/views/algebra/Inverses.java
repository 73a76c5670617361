package dev.weft.views.algebra;

import dev.weft.views.Chain;
import dev.weft.views.Layout;
import dev.weft.views.algebra.Modes.WeightedDigit;
import java.util.ArrayList;
import java.util.List;

/** The two inverses, which both read the modes of a layout in the order of their strides. */
final class Inverses {
    /** The greatest cosize for which a left inverse is made as a table. */
    private static final int LONGEST_TABLE = 1 << 20;

    private Inverses() {}

    static Modes right(Modes layout) {
        if (layout.size() == 0) {
            return Modes.of(0, 0);
        }
        List<Modes> modes = new ArrayList<>();
        long reached = 1;
        for (WeightedDigit digit : layout.digitsByStride()) {
            if (digit.stride() == reached) {
                modes.add(Modes.of(digit.extent(), digit.weight()));
                reached *= digit.extent();
            }
        }
        return Coalescing.coalesce(modes.reversed());
    }

    static Modes left(Modes layout) {
        if (layout.size() == 0) {
            return Modes.of(0, 0);
        }
        if (!layout.flat().isOneToOne()) {
            throw NoClosedFormException.of(
                    "its modes interleave (a stride does not step over all that the smaller ones reach)",
                    leftByTable(layout));
        }
        List<WeightedDigit> digits = layout.digitsByStride();
        int uneven = lastUneven(digits);
        if (uneven > 0) {
            throw NoClosedFormException.of(
                    "stride divisibility fails (stride " + digits.get(uneven).stride() + " is no multiple of stride "
                            + digits.get(uneven - 1).stride() + ")",
                    (Chain) leftInSteps(digits));
        }
        return leftOfEven(digits);
    }

    /** The last digit whose stride is no multiple of the one before it, or 0 if there is none. */
    private static int lastUneven(List<WeightedDigit> digits) {
        for (int k = digits.size() - 1; k > 0; k--) {
            if (digits.get(k).stride() % digits.get(k - 1).stride() != 0) {
                return k;
            }
        }
        return 0;
    }

    /** Reads an offset in the radix that the strides form. What lies below the smallest is dropped. */
    private static Modes leftOfEven(List<WeightedDigit> digits) {
        List<Modes> modes = new ArrayList<>();
        long stride = 1;
        long weight = 0;
        for (WeightedDigit digit : digits) {
            modes.add(Modes.of(digit.stride() / stride, weight));
            stride = digit.stride();
            weight = digit.weight();
        }
        modes.add(Modes.of(digits.isEmpty() ? 1 : digits.getLast().extent(), weight));
        return Coalescing.coalesce(modes.reversed());
    }

    /** Widens the rows of an uneven stride to the next multiple of the one below it, and inverts what that leaves. */
    private static Layout leftInSteps(List<WeightedDigit> digits) {
        int uneven = lastUneven(digits);
        if (uneven == 0) {
            return leftOfEven(digits);
        }
        long pitch = digits.get(uneven).stride();
        long below = digits.get(uneven - 1).stride();
        long wider = Math.multiplyExact(Math.ceilDiv(pitch, below), below);
        List<WeightedDigit> widened = new ArrayList<>(digits.subList(0, uneven));
        for (WeightedDigit digit : digits.subList(uneven, digits.size())) {
            widened.add(new WeightedDigit(
                    digit.extent(), Math.multiplyExact(digit.stride() / pitch, wider), digit.weight()));
        }
        long rows = Math.multiplyExact(
                digits.getLast().stride() / pitch, digits.getLast().extent());
        return Modes.join(Modes.join(Modes.of(rows, wider), Modes.of(pitch, 1))).applyTo(leftInSteps(widened));
    }

    /** Whether interleaved modes ever meet is a knapsack problem, so this tries every index. */
    private static Chain leftByTable(Modes layout) {
        if (layout.cosize() > LONGEST_TABLE) {
            throw new IllegalArgumentException("its modes overlap or interleave, and its cosize is past the limit of "
                    + LONGEST_TABLE + " for an inverse by table");
        }
        long[] indices = new long[(int) layout.cosize()];
        for (long index = 1; index < layout.size(); index++) {
            int offset = (int) layout.offsetAt(index);
            if (offset == 0 || indices[offset] != 0) {
                throw new IllegalArgumentException(
                        "it has none, as indices " + indices[offset] + " and " + index + " share offset " + offset);
            }
            indices[offset] = index;
        }
        return (Chain) Modes.of(layout.size(), 1).take(0, indices);
    }
}
