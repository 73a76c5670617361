package dev.weft.memory.operation.traverse;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One operand of a traversal, which its body sees as elements of {@code type}. One that is both read and written has the same
 * view on both sides, unless it had to be read ahead.
 */
public record TraversalOperand(
        @Nullable Expression source, @Nullable Operand target, DType type) {
    public static TraversalOperand read(Expression source, DType type) {
        return new TraversalOperand(source, null, Objects.requireNonNull(type));
    }

    public static TraversalOperand written(Operand view, DType type) {
        return new TraversalOperand(null, view, Objects.requireNonNull(type));
    }

    public static TraversalOperand updated(Operand view, DType type) {
        return new TraversalOperand(Expression.of(view), view, Objects.requireNonNull(type));
    }

    /** The target, or else the leaf that leads the source. It has the operand's shape and order. */
    Operand view() {
        return target != null ? target : Objects.requireNonNull(source).leader();
    }

    DType dtype() {
        return target != null ? target.dtype() : Objects.requireNonNull(source).dtype();
    }

    /** Whether the body may be given the view's own bytes. It may well use vectors, so those of a file will not do. */
    boolean isUsableInPlace() {
        return (source == null || view().equals(source.stored()))
                && view().format().equals(Format.nativeOrder(type))
                && !view().isMapped()
                && !view().isPacked();
    }

    TraversalOperand viewed(UnaryOperator<Expression> step) {
        Operand written =
                target == null ? null : step.apply(Expression.of(target)).stored();
        if (source != null && written != null && Objects.equals(target, source.stored())) {
            return updated(written, type);
        }
        return new TraversalOperand(source == null ? null : step.apply(source), written, type);
    }

    @Override
    public String toString() {
        String use = source == null ? "write " : target == null ? "read " : "update ";
        return use + dtype() + view().shape() + (type == dtype() ? "" : " as " + type);
    }
}
