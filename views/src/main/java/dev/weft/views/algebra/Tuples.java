package dev.weft.views.algebra;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** The arithmetic of tuples. What overflows throws {@link ArithmeticException}. */
final class Tuples {
    private Tuples() {}

    static long product(IntTuple tuple) {
        if (!tuple.isTuple()) {
            return tuple.value();
        }
        long product = 1;
        for (IntTuple entry : tuple.entries()) {
            product = Math.multiplyExact(product, product(entry));
        }
        return product;
    }

    static long innerProduct(IntTuple left, IntTuple right) {
        checkCongruent(left, right);
        long[] lefts = left.toArray();
        long[] rights = right.toArray();
        long sum = 0;
        for (int k = 0; k < lefts.length; k++) {
            sum = Math.addExact(sum, Math.multiplyExact(lefts[k], rights[k]));
        }
        return sum;
    }

    static IntTuple scale(IntTuple tuple, IntTuple factors) {
        return tuple.isTuple()
                ? zip(tuple, factors, Tuples::scale)
                : IntTuple.of(Math.multiplyExact(tuple.value(), product(factors)));
    }

    static IntTuple shapeDivide(IntTuple extents, IntTuple divisor) {
        if (!extents.isTuple()) {
            return IntTuple.of(quotient(extents.value(), product(divisor)));
        }
        if (divisor.isTuple()) {
            return zip(extents, divisor, Tuples::shapeDivide);
        }
        IntTuple[] quotients = new IntTuple[extents.rank()];
        long rest = divisor.value();
        for (int k = quotients.length - 1; k >= 0; k--) {
            quotients[k] = shapeDivide(extents.get(k), IntTuple.of(rest));
            long used = product(extents.get(k));
            rest = used == 0 ? 1 : Math.ceilDiv(rest, used);
        }
        return IntTuple.tuple(List.of(quotients));
    }

    private static long quotient(long extent, long divisor) {
        if (extent < 0 || divisor < 1) {
            throw new IllegalArgumentException(
                    extent < 0 ? "extent " + extent + " is negative" : "divisor " + divisor + " is not positive");
        }
        if (extent % divisor != 0 && divisor % extent != 0) {
            throw new IllegalArgumentException("neither of " + extent + " and " + divisor + " divides the other");
        }
        return Math.ceilDiv(extent, divisor);
    }

    /** The row-major strides of the extents, where the last is {@code unit}. */
    static IntTuple suffixProduct(IntTuple extents, long unit) {
        if (!extents.isTuple()) {
            return map(extents, _ -> unit);
        }
        IntTuple[] strides = new IntTuple[extents.rank()];
        long stride = unit;
        for (int k = strides.length - 1; k >= 0; k--) {
            strides[k] = suffixProduct(extents.get(k), stride);
            stride = Math.multiplyExact(stride, product(extents.get(k)));
        }
        return IntTuple.tuple(List.of(strides));
    }

    static IntTuple map(IntTuple tuple, LongUnaryOperator function) {
        return tuple.isTuple()
                ? IntTuple.tuple(tuple.entries().stream()
                        .map(entry -> map(entry, function))
                        .toList())
                : IntTuple.of(function.applyAsLong(tuple.value()));
    }

    /** The entries in the opposite order, at every depth. */
    static IntTuple mirrored(IntTuple tuple) {
        return tuple.isTuple()
                ? IntTuple.tuple(tuple.entries().reversed().stream()
                        .map(Tuples::mirrored)
                        .toList())
                : tuple;
    }

    private static IntTuple zip(IntTuple left, IntTuple right, BinaryOperator<IntTuple> function) {
        checkSameRank(left, right);
        return IntTuple.tuple(IntStream.range(0, left.rank())
                .mapToObj(k -> function.apply(left.get(k), right.get(k)))
                .toList());
    }

    /** Refuses all but a tuple of the rank of {@code tuple}. */
    static void checkSameRank(IntTuple tuple, IntTuple other) {
        if (!other.isTuple() || other.rank() != tuple.rank()) {
            throw unlike(tuple, other);
        }
    }

    /** Names the innermost parts that differ. */
    static void checkCongruent(IntTuple left, IntTuple right) {
        if (left.isTuple()) {
            checkSameRank(left, right);
            for (int k = 0; k < left.rank(); k++) {
                checkCongruent(left.get(k), right.get(k));
            }
        } else if (right.isTuple()) {
            throw unlike(left, right);
        }
    }

    private static IllegalArgumentException unlike(IntTuple left, IntTuple right) {
        return new IllegalArgumentException(
                Failures.text(left) + " and " + Failures.text(right) + " are not nested alike");
    }
}
