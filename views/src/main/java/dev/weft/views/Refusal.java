package dev.weft.views;

import dev.weft.views.index.Limits;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Adds the operation, its arguments and its subject to the cause for which a view step was refused. */
final class Refusal {
    private Refusal() {}

    static RuntimeException of(RuntimeException cause, Viewable<?> subject, String operation, Object... arguments) {
        String message = operation + " " + listed(arguments) + " of " + subject.describe() + ": " + cause.getMessage();
        return cause instanceof IndexOutOfBoundsException
                ? new IndexOutOfBoundsException(message)
                : new IllegalArgumentException(message);
    }

    static String listed(Object... arguments) {
        return Arrays.stream(arguments).map(Refusal::text).collect(Collectors.joining(", "));
    }

    /** An argument as a message shows it. */
    static String text(Object argument) {
        String text = switch (argument) {
            case String string -> '"' + string + '"';
            case int[] ints -> Arrays.toString(Arrays.copyOf(ints, Math.min(ints.length, Limits.LONGEST_SHOWN)));
            case long[] longs -> Arrays.toString(Arrays.copyOf(longs, Math.min(longs.length, Limits.LONGEST_SHOWN)));
            case Object[] objects -> Arrays.deepToString(objects);
            default -> argument.toString();
        };
        return text.length() > Limits.LONGEST_SHOWN ? text.substring(0, Limits.LONGEST_SHOWN) + "..." : text;
    }
}
