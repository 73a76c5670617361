package dev.weft.memory;

import dev.weft.memory.expression.Arithmetic;
import dev.weft.memory.expression.Codes;
import dev.weft.memory.expression.Comparison;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Op;
import dev.weft.memory.expression.Resize;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * A read-only view whose elements are computed from other views. It is immutable, holds no data, and takes every view step.
 * Nothing is read until it is {@linkplain #castTo(Tensor, Threads) copied}, reduced or written, and then all of it is
 * computed in one pass.
 *
 * {@snippet :
 * Formula.of(pixels).subtract(mean).divide(deviation).permute(2, 0, 1).castTo(input);
 * }
 *
 * <ul>
 *   <li>Operands broadcast as in NumPy, and their types are promoted as by PyTorch's {@code promote_types}, or by NumPy's for
 *       the unsigned types that PyTorch refuses. Floats of 8 and 16 bits compute in float32, and give float32.
 *   <li>A Java number takes the type that the operand beside it computes in. An integer type must hold its exact value, and
 *       a float type must not overflow.
 *   <li>Each operation rounds to its type, and none is reordered or fused with another. So a result has the same bits on any
 *       machine and for any threads, apart from the sign and the payload of a NaN.
 *   <li>A comparison with a NaN is false, except for {@link #notEqual}. Comparisons of 64-bit integers are exact, whatever
 *       the other operand's type.
 *   <li>Where a pad or a ragged tile of a formula masks a position, the fill is the result, and is not computed on.
 *   <li>{@link IllegalArgumentException} is thrown as the formula is built, if shapes do not broadcast, a type is complex or
 *       does not suit the operation, a number does not fit, or there would be more than 4,096 nodes. Each distinct view,
 *       number, operation and cast is a node, and a part that is used several times counts once.
 * </ul>
 */
public final class Formula extends Source implements Viewable<Formula> {
    /** Building costs time in proportion to the nodes so far, and planning takes memory for each. */
    private static final int MOST_NODES = 4096;

    private final Expression expression;

    Formula(Expression expression) {
        if (expression.nodes().size() > MOST_NODES) {
            throw new IllegalArgumentException("the formula would pass the limit of " + MOST_NODES
                    + " nodes; copy a part of it to a tensor first");
        }
        this.expression = expression;
    }

    /** Returns the formula that reads a tensor as it is. A formula returns itself. */
    public static Formula of(Source source) {
        return source instanceof Formula formula ? formula : new Formula(source.expression());
    }

    /**
     * Returns a number as a formula of rank 0, for the left side of an operation. It takes the type of the operand beside
     * it. Beside another such number, or once it is viewed or cast, it has the type that Java gives it.
     */
    public static Formula of(Number value) {
        return new Formula(Expression.literal(Objects.requireNonNull(value, "value")));
    }

    /** Returns {@code chosen} where the condition is not 0, and {@code otherwise} elsewhere. */
    public static Formula where(Source condition, Source chosen, Source otherwise) {
        try {
            return new Formula(Arithmetic.where(condition.expression(), chosen.expression(), otherwise.expression()));
        } catch (IllegalArgumentException e) {
            throw refused("where", e, condition, chosen, otherwise);
        }
    }

    /** The same as {@link #where(Source, Source, Source)}, with a number. */
    public static Formula where(Source condition, Source chosen, Number otherwise) {
        return where(condition, chosen, of(otherwise));
    }

    /** The same as {@link #where(Source, Source, Source)}, with a number. */
    public static Formula where(Source condition, Number chosen, Source otherwise) {
        return where(condition, of(chosen), otherwise);
    }

    /** The same as {@link #where(Source, Source, Source)}, with numbers of the types that Java gives them. */
    public static Formula where(Source condition, Number chosen, Number otherwise) {
        return where(condition, of(chosen), of(otherwise));
    }

    /** Returns the sums. Integers wrap, and the sum of bools is their or. */
    public Formula add(Source other) {
        return binary("add", Op.ADD, other);
    }

    /** The same as {@link #add(Source)}, with a number. */
    public Formula add(Number other) {
        return add(of(other));
    }

    /** Returns the differences. Integers wrap, and bools are refused. */
    public Formula subtract(Source other) {
        return binary("subtract", Op.SUBTRACT, other);
    }

    /** The same as {@link #subtract(Source)}, with a number. */
    public Formula subtract(Number other) {
        return subtract(of(other));
    }

    /** Returns the products. Integers wrap, and the product of bools is their and. */
    public Formula multiply(Source other) {
        return binary("multiply", Op.MULTIPLY, other);
    }

    /** The same as {@link #multiply(Source)}, with a number. */
    public Formula multiply(Number other) {
        return multiply(of(other));
    }

    /** Returns the true quotients, which for integers are float32. */
    public Formula divide(Source other) {
        return binary("divide", Op.DIVIDE, other);
    }

    /** The same as {@link #divide(Source)}, with a number. */
    public Formula divide(Number other) {
        return divide(of(other));
    }

    /** Returns the lesser of each pair. A NaN in either gives NaN, and -0.0 is less than 0.0. */
    public Formula minimum(Source other) {
        return binary("minimum", Op.MINIMUM, other);
    }

    /** The same as {@link #minimum(Source)}, with a number. */
    public Formula minimum(Number other) {
        return minimum(of(other));
    }

    /** Returns the greater of each pair. A NaN in either gives NaN, and 0.0 is greater than -0.0. */
    public Formula maximum(Source other) {
        return binary("maximum", Op.MAXIMUM, other);
    }

    /** The same as {@link #maximum(Source)}, with a number. */
    public Formula maximum(Number other) {
        return maximum(of(other));
    }

    /** Returns the {@link #maximum} with {@code lowest}, and of that the {@link #minimum} with {@code highest}. */
    public Formula clip(Source lowest, Source highest) {
        return binary("clip", Op.MAXIMUM, lowest).binary("clip", Op.MINIMUM, highest);
    }

    /** The same as {@link #clip(Source, Source)}, with numbers. */
    public Formula clip(Number lowest, Number highest) {
        return clip(of(lowest), of(highest));
    }

    /** Returns each element with the other sign. Integers wrap, and bools are refused. */
    public Formula negative() {
        return unary("negative", Op.NEGATIVE);
    }

    /** Returns the magnitudes. That of the least signed integer is itself. */
    public Formula abs() {
        return unary("abs", Op.ABS);
    }

    /** Returns the square roots, correctly rounded. Integers give float32, also in the next three. */
    public Formula sqrt() {
        return unary("sqrt", Op.SQRT);
    }

    /** Returns the exponentials, within 4 units in the last place. */
    public Formula exp() {
        return unary("exp", Op.EXP);
    }

    /** Returns the natural logarithms, within 4 units in the last place. */
    public Formula log() {
        return unary("log", Op.LOG);
    }

    /** Returns the hyperbolic tangents, within 4 units in the last place. */
    public Formula tanh() {
        return unary("tanh", Op.TANH);
    }

    /** Returns the nearest whole numbers, and of two the even one. Integers stay as they are, also in the next two. */
    public Formula rint() {
        return unary("rint", Op.RINT);
    }

    /** Returns the elements rounded down. */
    public Formula floor() {
        return unary("floor", Op.FLOOR);
    }

    /** Returns the elements rounded up. */
    public Formula ceil() {
        return unary("ceil", Op.CEIL);
    }

    /** Returns bools that tell where this is less than the other. */
    public Formula less(Source other) {
        return compare("less", Op.LESS, other, false);
    }

    /** The same as {@link #less(Source)}, with a number. */
    public Formula less(Number other) {
        return less(of(other));
    }

    /** Returns bools that tell where this is at most the other. */
    public Formula lessEqual(Source other) {
        return compare("lessEqual", Op.LESS_EQUAL, other, false);
    }

    /** The same as {@link #lessEqual(Source)}, with a number. */
    public Formula lessEqual(Number other) {
        return lessEqual(of(other));
    }

    /** Returns bools that tell where this is greater than the other. */
    public Formula greater(Source other) {
        return compare("greater", Op.LESS, other, true);
    }

    /** The same as {@link #greater(Source)}, with a number. */
    public Formula greater(Number other) {
        return greater(of(other));
    }

    /** Returns bools that tell where this is at least the other. */
    public Formula greaterEqual(Source other) {
        return compare("greaterEqual", Op.LESS_EQUAL, other, true);
    }

    /** The same as {@link #greaterEqual(Source)}, with a number. */
    public Formula greaterEqual(Number other) {
        return greaterEqual(of(other));
    }

    /** Returns bools that tell where this is equal to the other. */
    public Formula equal(Source other) {
        return compare("equal", Op.EQUAL, other, false);
    }

    /** The same as {@link #equal(Source)}, with a number. */
    public Formula equal(Number other) {
        return equal(of(other));
    }

    /** Returns bools that tell where this is not equal to the other. */
    public Formula notEqual(Source other) {
        return compare("notEqual", Op.NOT_EQUAL, other, false);
    }

    /** The same as {@link #notEqual(Source)}, with a number. */
    public Formula notEqual(Number other) {
        return notEqual(of(other));
    }

    /** Returns bools that tell where this is a NaN. */
    public Formula isNaN() {
        try {
            return new Formula(Arithmetic.isNaN(expression));
        } catch (IllegalArgumentException e) {
            throw refused("isNaN", e, this);
        }
    }

    /** Returns bools that tell where both are other than 0. */
    public Formula logicalAnd(Source other) {
        return logical("logicalAnd", Op.AND, other);
    }

    /** Returns bools that tell where either is other than 0. */
    public Formula logicalOr(Source other) {
        return logical("logicalOr", Op.OR, other);
    }

    /** Returns bools that tell where just one is other than 0. */
    public Formula logicalXor(Source other) {
        return logical("logicalXor", Op.XOR, other);
    }

    /** Returns bools that tell where this is 0. */
    public Formula logicalNot() {
        return cast(DType.BOOL).bitwiseNot();
    }

    /** Returns the bits that both have. Floats are refused, as in all operations on bits. */
    public Formula bitwiseAnd(Source other) {
        return binary("bitwiseAnd", Op.AND, other);
    }

    /** The same as {@link #bitwiseAnd(Source)}, with a number. */
    public Formula bitwiseAnd(Number other) {
        return bitwiseAnd(of(other));
    }

    /** Returns the bits that either has. */
    public Formula bitwiseOr(Source other) {
        return binary("bitwiseOr", Op.OR, other);
    }

    /** The same as {@link #bitwiseOr(Source)}, with a number. */
    public Formula bitwiseOr(Number other) {
        return bitwiseOr(of(other));
    }

    /** Returns the bits that just one has. */
    public Formula bitwiseXor(Source other) {
        return binary("bitwiseXor", Op.XOR, other);
    }

    /** The same as {@link #bitwiseXor(Source)}, with a number. */
    public Formula bitwiseXor(Number other) {
        return bitwiseXor(of(other));
    }

    /** Returns the bits moved up. A count that is negative, or the width or more, gives 0. */
    public Formula leftShift(Source other) {
        return binary("leftShift", Op.LEFT_SHIFT, other);
    }

    /** The same as {@link #leftShift(Source)}, with a number. */
    public Formula leftShift(Number other) {
        return leftShift(of(other));
    }

    /** Returns the bits moved down. A signed type keeps its sign, also for a count that is negative or too large. */
    public Formula rightShift(Source other) {
        return binary("rightShift", Op.RIGHT_SHIFT, other);
    }

    /** The same as {@link #rightShift(Source)}, with a number. */
    public Formula rightShift(Number other) {
        return rightShift(of(other));
    }

    /** Returns the bits inverted. */
    public Formula bitwiseNot() {
        return unary("bitwiseNot", Op.NOT);
    }

    /** Returns the elements in another real type, converted as by {@link #castTo(Tensor, Threads)}. */
    public Formula cast(DType changed) {
        try {
            return new Formula(Arithmetic.cast(expression, Objects.requireNonNull(changed, "dtype")));
        } catch (IllegalArgumentException e) {
            throw refused("cast to " + changed, e, this);
        }
    }

    /** Returns the same bits as elements of another real type of their size. Bools are refused. */
    public Formula reinterpret(DType changed) {
        try {
            return new Formula(Codes.reinterpret(expression, Objects.requireNonNull(changed, "dtype")));
        } catch (IllegalArgumentException e) {
            throw refused("reinterpret as " + changed, e, this);
        }
    }

    /**
     * Cuts each integer into fields of so many bits, and returns those as int32 along a new last axis. The lowest bits come
     * first, each field is unsigned, and high bits that make no whole field are left out. A field has at most 31 bits.
     */
    public Formula unpack(int bits) {
        try {
            return new Formula(Codes.unpack(expression, bits));
        } catch (IllegalArgumentException e) {
            throw refused("unpack(" + bits + ")", e, this);
        }
    }

    /**
     * Returns for each integer the entry of a table that its low bits name, as float32. The table has 1, 2, 4, 8 or 16
     * entries, and is copied. {@link Indexing#take} reads larger ones.
     */
    public Formula lookup(float... table) {
        try {
            return new Formula(Codes.lookup(expression, table));
        } catch (IllegalArgumentException e) {
            throw refused("lookup", e, this);
        }
    }

    /** {@linkplain #resize(Filter, int[], long...) Resizes} the leading axes, such as the height and the width of pixels. */
    public Formula resize(Filter filter, long... extents) {
        return resize(filter, AxisOrder.rowMajor(extents.length), extents);
    }

    /**
     * Returns this with other extents on some axes, and the same element type. Elements are cells whose outer edges stay
     * aligned, as with PyTorch's {@code align_corners=False}. They are weighed in float32, or in float64 if that does not hold
     * their type, and an integer result is rounded once and saturates.
     *
     * @throws IllegalArgumentException if an axis is outside the rank or named twice, an extent is past 2^24, an empty axis
     *     would grow, a bool or a complex type meets another filter than the nearest, or it would compute earlier resizes more than 8 deep or in more than 256 views
     */
    public Formula resize(Filter filter, int[] axes, long... extents) {
        try {
            return new Formula(Resize.of(expression, Objects.requireNonNull(filter, "filter"), axes, extents));
        } catch (IllegalArgumentException e) {
            throw refused("resize to " + Arrays.toString(extents), e, this);
        }
    }

    private Formula unary(String name, Op op) {
        try {
            return new Formula(Arithmetic.unary(op, expression));
        } catch (IllegalArgumentException e) {
            throw refused(name, e, this);
        }
    }

    private Formula binary(String name, Op op, Source other) {
        try {
            return new Formula(Arithmetic.binary(op, expression, other.expression()));
        } catch (IllegalArgumentException e) {
            throw refused(name, e, this, other);
        }
    }

    private Formula logical(String name, Op op, Source other) {
        try {
            return new Formula(Arithmetic.binary(
                    op, Arithmetic.cast(expression, DType.BOOL), Arithmetic.cast(other.expression(), DType.BOOL)));
        } catch (IllegalArgumentException e) {
            throw refused(name, e, this, other);
        }
    }

    private Formula compare(String name, Op op, Source other, boolean swapped) {
        try {
            Expression right = other.expression();
            return new Formula(swapped ? Comparison.of(op, right, expression) : Comparison.of(op, expression, right));
        } catch (IllegalArgumentException e) {
            throw refused(name, e, this, other);
        }
    }

    private static IllegalArgumentException refused(String name, IllegalArgumentException cause, Source... operands) {
        StringJoiner call = new StringJoiner(" and ", name + " of ", ": " + cause.getMessage());
        for (Source operand : operands) {
            call.add(operand.expression().describe());
        }
        return new IllegalArgumentException(call.toString(), cause);
    }

    @Override
    Expression expression() {
        return expression;
    }

    @Override
    public DType dtype() {
        return expression.dtype();
    }

    @Override
    public Shape shape() {
        return expression.shape();
    }

    @Override
    public Formula view(Layout outer) {
        return new Formula(expression.view(outer));
    }

    @Override
    public Formula pad(long[][] widths, Number fill) {
        return Viewable.super.pad(widths, fitting("pad", fill));
    }

    @Override
    public Formula pad(int axis, long before, long after, Number fill) {
        return Viewable.super.pad(axis, before, after, fitting("pad", fill));
    }

    @Override
    public Formula tiles(long[] sizes, Number fill) {
        return Viewable.super.tiles(sizes, fitting("tiles of", fill));
    }

    @Override
    public Formula tiles(long[] sizes, long[] halo, Number fill) {
        return Viewable.super.tiles(sizes, halo, fitting("tiles of", fill));
    }

    /**
     * Returns the views that it reads, what it computes from them, and its values as a {@linkplain Tensor#toString tensor
     * prints them}. Only those that are shown are computed. The text is for people, and its form may change.
     */
    @Override
    public String toString() {
        return expression + Printer.values(this);
    }
}
