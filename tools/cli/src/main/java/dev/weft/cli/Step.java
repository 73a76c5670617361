package dev.weft.cli;

import dev.weft.memory.Tensor;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** One view step on the command line. Picocli makes one for each of these options that it meets, in order. */
final class Step {
    private static final Pattern BRACKETED = Pattern.compile("\\((.*)\\)|\\[(.*)]", Pattern.DOTALL);

    /** A comma at the very end separates nothing, as in Python's {@code (2,)}. */
    private static final Pattern LAST_COMMA = Pattern.compile("(?<=\\d)\\s*,$");

    private static final Pattern SEPARATOR = Pattern.compile("\\s*,\\s*|\\s+");

    private UnaryOperator<Tensor> action = UnaryOperator.identity();

    @Option(names = "--slice", paramLabel = "INDEX", description = "NumPy's basic indexing, such as \"1:, ::-1, 0\".")
    void slice(String index) {
        action = tensor -> tensor.slice(index);
    }

    @Option(names = "--permute", paramLabel = "AXES", description = "Reorder the axes, such as 2,0,1.")
    void permute(String axes) {
        action = tensor -> tensor.permute(axes("--permute", axes));
    }

    @Option(names = "--reshape", paramLabel = "SHAPE", description = "New extents, such as 3,-1.")
    void reshape(String shape) {
        action = tensor -> tensor.reshape(integers("--reshape", shape, Long.SIZE));
    }

    @Option(names = "--flip", paramLabel = "AXES", description = "Reverse these axes, such as 0,-1.")
    void flip(String axes) {
        action = tensor -> tensor.flip(axes("--flip", axes));
    }

    Tensor applyTo(Tensor tensor) {
        return action.apply(tensor);
    }

    private static int[] axes(String option, String text) {
        return Arrays.stream(integers(option, text, Integer.SIZE))
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    /** Reads {@code 2,0,1}, {@code 2 0 1}, {@code [2, 0, 1]}, {@code (2,)} and {@code ()}. */
    private static long[] integers(String option, String text, int bits) {
        if (text.isBlank()) {
            throw new IllegalArgumentException(option + " has an empty value; an empty list is ()");
        }
        String list = LAST_COMMA.matcher(unwrap(text)).replaceFirst("");
        String[] words = list.isEmpty() ? new String[0] : SEPARATOR.split(list, -1);
        long[] integers = new long[words.length];
        for (int k = 0; k < words.length; k++) {
            try {
                integers[k] = bits == Long.SIZE ? Long.parseLong(words[k]) : Integer.parseInt(words[k]);
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException(
                        option + " \"" + text + "\": \"" + words[k] + "\" is not a " + bits + "-bit integer", e);
            }
        }
        return integers;
    }

    /** Drops the brackets of a value that was pasted from Python. */
    private static String unwrap(String text) {
        String value = text.strip();
        return BRACKETED.matcher(value).matches()
                ? value.substring(1, value.length() - 1).strip()
                : value;
    }
}
