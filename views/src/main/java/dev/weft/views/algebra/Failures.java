package dev.weft.views.algebra;

import dev.weft.views.index.Limits;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds the operation and its operands to the cause for which the algebra refused it. */
final class Failures {
    private Failures() {}

    static <T> T guard(String operation, Object subject, Supplier<T> work) {
        return guard(operation, null, subject, work);
    }

    static <T> T guard(String operation, @Nullable Object argument, Object subject, Supplier<T> work) {
        try {
            return work.get();
        } catch (ArithmeticException | IllegalArgumentException | IndexOutOfBoundsException e) {
            String call = operation + (argument == null ? "" : " " + text(argument)) + " of " + text(subject) + ": ";
            throw switch (e) {
                case NoClosedFormException open -> new NoClosedFormException(call + e.getMessage(), open.chain());
                case IndexOutOfBoundsException _ -> new IndexOutOfBoundsException(call + e.getMessage());
                default -> new IllegalArgumentException(call + cause(e));
            };
        }
    }

    static String cause(RuntimeException e) {
        return e instanceof ArithmeticException
                ? "a size or an offset overflows the limit of 2^63 - 1"
                : String.valueOf(e.getMessage());
    }

    /** An operand as a message shows it. */
    static String text(Object operand) {
        String text = operand.toString();
        return text.length() > Limits.LONGEST_SHOWN ? text.substring(0, Limits.LONGEST_SHOWN) + "..." : text;
    }
}
