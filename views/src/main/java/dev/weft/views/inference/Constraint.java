package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a stage of a pipeline needs of one layout, or of two. Constraints are immutable values. */
public final class Constraint {
    /** The bytes of a complex128. */
    private static final int WIDEST_ELEMENT = 16;

    private final Rule rule;
    private final List<Expression> operands;

    Constraint(Rule rule, Expression... operands) {
        this.rule = rule;
        this.operands = List.of(operands);
        if (!first().shape().equals(last().shape())) {
            throw new IllegalArgumentException(
                    this + ": the shapes " + first().shape() + " and " + last().shape() + " differ");
        }
    }

    /**
     * Requires that two layouts be equal.
     *
     * @throws IllegalArgumentException if their shapes differ
     */
    public static Constraint equal(Expression left, Expression right) {
        return new Constraint(new Rule.Equal(), left, right);
    }

    /**
     * Requires that the layouts be equal, which costs nothing, or that a vector kernel can copy the source to the
     * target. That costs the bytes of both buffers, and the target must not repeat elements.
     *
     * <p>The copies that count are those that Weft vectorises at every vector width: of runs or fills of 16 bytes and
     * more, transposes whose sides are that long, and the interleaving and de-interleaving of up to four channels of
     * 64 bytes and more, from a source that repeats nothing.
     *
     * @throws IllegalArgumentException if the shapes differ, an element does not have 1, 2, 4, 8 or 16 bytes, or the
     *     two buffers together could have 2^62 bytes
     */
    public static Constraint relayout(Expression source, Expression target, int elementBytes) {
        Constraint constraint = new Constraint(new Rule.Relayout(elementBytes), source, target);
        if (Integer.bitCount(elementBytes) != 1 || elementBytes < 0 || elementBytes > WIDEST_ELEMENT) {
            throw constraint.refused("an element has 1, 2, 4, 8 or 16 bytes, not " + elementBytes);
        }
        if (source.shape().size() >= Costs.NEVER / 2 / elementBytes) {
            throw constraint.refused("its bytes are past the limit of 2^62");
        }
        return constraint;
    }

    /**
     * Requires that an axis can be read and written in whole vectors of so many lanes: it falls into groups of that
     * many positions, and each group is adjacent and ascending in memory. Every layout of an empty shape can be, and so
     * can every layout with one lane. A splat cannot otherwise.
     *
     * @throws IllegalArgumentException if there is no such axis, or the number of lanes is not positive
     */
    public static Constraint transferable(Expression layout, int axis, int lanes) {
        int counted =
                AxisLists.of("transferable " + layout, layout.shape(), axis).getFirst();
        Constraint constraint = new Constraint(new Rule.Transferable(counted, lanes), layout);
        if (lanes < 1) {
            throw constraint.refused("a vector has at least one lane, not " + lanes);
        }
        return constraint;
    }

    /** Requires that a layout be of another kind than this. */
    public static Constraint notOfKind(Expression layout, BufferLayout.Kind kind) {
        return new Constraint(new Rule.NotOfKind(Objects.requireNonNull(kind, "kind")), layout);
    }

    /**
     * Requires that each side of the layout's {@linkplain BufferLayout#tile tile} divide the extent given for its axis.
     * So 1 forbids blocks on an axis, and 0 allows any.
     *
     * @throws IllegalArgumentException unless there is one extent for each axis, and none is negative
     */
    public static Constraint divides(Expression layout, long... extents) {
        Shape shape = layout.shape();
        AxisLists.requireOneEach("divides " + layout, shape, extents.length, "extents");
        Constraint constraint =
                new Constraint(new Rule.Divides(Arrays.stream(extents).boxed().toList()), layout);
        if (Arrays.stream(extents).anyMatch(extent -> extent < 0)) {
            throw constraint.refused("an extent is negative");
        }
        return constraint;
    }

    private IllegalArgumentException refused(String cause) {
        return AxisLists.refused(toString(), first().shape(), cause);
    }

    Rule rule() {
        return rule;
    }

    Expression first() {
        return operands.getFirst();
    }

    /** The second operand, or the only one. */
    Expression last() {
        return operands.getLast();
    }

    Stream<Variable> variables() {
        return operands.stream()
                .map(operand -> Derived.rootOf(operand))
                .filter(Variable.class::isInstance)
                .map(Variable.class::cast);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constraint that && rule.equals(that.rule) && operands.equals(that.operands);
    }

    @Override
    public int hashCode() {
        return 31 * rule.hashCode() + operands.hashCode();
    }

    /** Returns the constraint much as it was written, such as {@code relayout(image, input, 4 bytes)}. */
    @Override
    public String toString() {
        return rule.describe(operands.stream().map(Object::toString).collect(Collectors.joining(", ")));
    }
}
