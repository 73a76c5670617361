package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An operation on another expression. Making one copies nothing, and no method recurses, so any length will do. */
final class Derived implements Expression {
    private final Expression operand;
    private final Derivation operation;
    private final Expression root;
    private final int hash;

    Derived(Expression operand, Derivation operation) {
        this.operand = operand;
        this.operation = operation;
        this.root = rootOf(operand);
        this.hash = 31 * operand.hashCode() + operation.hashCode();
    }

    /** The variable or the constant that an expression starts from. */
    static Expression rootOf(Expression expression) {
        return expression instanceof Derived derived ? derived.root : expression;
    }

    /** From the root on. */
    static List<Derivation> operationsOf(Expression expression) {
        List<Derivation> operations = new ArrayList<>();
        for (Expression at = expression; at instanceof Derived derived; at = derived.operand) {
            operations.add(derived.operation);
        }
        return operations.reversed();
    }

    /** The value of an expression when its root has this layout, or null if there is none. */
    static @Nullable BufferLayout valueOf(Expression expression, BufferLayout root) {
        BufferLayout value = root;
        for (Derivation operation : operationsOf(expression)) {
            value = value == null ? null : operation.apply(value);
        }
        return value;
    }

    @Override
    public Shape shape() {
        return operation.shape();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Derived that
                        && hash == that.hash
                        && root.equals(that.root)
                        && operationsOf(this).equals(operationsOf(that)));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return root + operationsOf(this).stream().map(each -> "." + each).collect(Collectors.joining());
    }
}
