package dev.weft.memory.operation.traverse;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One view of a traversal, which its body sees as elements of {@code type}. One that is both read and written has the same
 * operand on both sides, unless it had to be read ahead.
 */
public record TraversalOperand(
        @Nullable Operand source, @Nullable Operand target, DType type) {
    public static TraversalOperand read(Operand view, DType type) {
        return new TraversalOperand(view, null, Objects.requireNonNull(type));
    }

    public static TraversalOperand written(Operand view, DType type) {
        return new TraversalOperand(null, view, Objects.requireNonNull(type));
    }

    public static TraversalOperand updated(Operand view, DType type) {
        return new TraversalOperand(view, view, Objects.requireNonNull(type));
    }

    /** The target, or else the source. */
    Operand view() {
        return target != null ? target : Objects.requireNonNull(source);
    }

    /** Whether the body may be given the view's own bytes. It may well use vectors, so those of a file will not do. */
    boolean isUsableInPlace() {
        return (source == null || target == null || source.equals(target))
                && view().format().equals(Format.nativeOrder(type))
                && !view().isMapped();
    }

    TraversalOperand viewed(UnaryOperator<Operand> step) {
        Operand read = source == null ? null : step.apply(source);
        return new TraversalOperand(
                read, target == null ? null : target.equals(source) ? read : step.apply(target), type);
    }

    @Override
    public String toString() {
        String use = source == null ? "write " : target == null ? "read " : "update ";
        return use + view().describe() + (type == view().dtype() ? "" : " as " + type);
    }
}
