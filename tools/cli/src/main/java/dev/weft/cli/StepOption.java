package dev.weft.cli;

import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** One view step on the command line. Picocli makes one for each of these options that it meets, in order. */
final class StepOption {
    private static final Pattern BRACKETED = Pattern.compile("\\((.*)\\)|\\[(.*)]", Pattern.DOTALL);

    /** A comma at the very end separates nothing, as in Python's {@code (2,)}. */
    private static final Pattern LAST_COMMA = Pattern.compile("(?<=\\d)\\s*,$");

    private static final Pattern SEPARATOR = Pattern.compile("\\s*,\\s*|\\s+");

    /** A name with its size, or else any other word. */
    private static final Pattern SIZE =
            Pattern.compile("(?U)(?<name>[^\\s,=]++)\\s*+=\\s*+(?<size>[^\\s,]++)|[^\\s,]++");

    private UnaryOperator<Tensor> action = UnaryOperator.identity();

    @Option(
            names = "--slice",
            order = 1,
            paramLabel = "INDEX",
            description = "NumPy's basic indexing, such as \"1:, ::-1, 0\".")
    void slice(String index) {
        action = tensor -> tensor.slice(index);
    }

    @Option(names = "--permute", order = 2, paramLabel = "AXES", description = "Reorder the axes, such as 2,0,1.")
    void permute(String axes) {
        action = tensor -> tensor.permute(ints("--permute", axes));
    }

    @Option(names = "--reshape", order = 3, paramLabel = "SHAPE", description = "New extents, such as 3,-1.")
    void reshape(String shape) {
        action = tensor -> tensor.reshape(integers("--reshape", shape, Long.SIZE));
    }

    @Option(names = "--flip", order = 4, paramLabel = "AXES", description = "Reverse these axes, such as 0,-1.")
    void flip(String axes) {
        action = tensor -> tensor.flip(ints("--flip", axes));
    }

    @Option(
            names = "--rearrange",
            order = 5,
            paramLabel = "PATTERN",
            description = "A pattern of einops, then any sizes, such as \"(h p) w -> h w p, p=2\".")
    void rearrange(String call) {
        action = tensor -> tensor.rearrange(pattern(call), sizes("--rearrange", call));
    }

    @Option(
            names = "--repeat",
            order = 6,
            paramLabel = "PATTERN",
            description = "A pattern with new axes, such as \"h w -> h w c, c=3\".")
    void repeat(String call) {
        action = tensor -> tensor.repeat(pattern(call), sizes("--repeat", call));
    }

    Tensor applyTo(Tensor tensor) {
        return action.apply(tensor);
    }

    /** The text before the sizes, which start at the first comma after the arrow. */
    private static String pattern(String call) {
        int arrow = call.indexOf("->");
        int comma = arrow < 0 ? -1 : call.indexOf(',', arrow);
        return comma < 0 ? call : call.substring(0, comma);
    }

    /** Reads the {@code p=2, q=4} or {@code p = 2 q = 4} that may follow a pattern. */
    private static Map<String, Long> sizes(String option, String call) {
        Map<String, Long> sizes = new HashMap<>();
        Matcher size = SIZE.matcher(call).region(pattern(call).length(), call.length());
        while (size.find()) {
            if (size.group("size") == null) {
                throw refused(option, call, size.group(), "is not a size, such as p=2");
            }
            if (sizes.put(size.group("name"), integer(option, call, size.group("size"), Long.SIZE)) != null) {
                throw refused(option, call, size.group("name"), "has two sizes");
            }
        }
        return sizes;
    }

    static Shape shape(String option, String text) {
        long[] extents = integers(option, text, Long.SIZE);
        try {
            return Shape.of(extents);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(option + ": " + e.getMessage());
        }
    }

    static int[] ints(String option, String text) {
        return Arrays.stream(integers(option, text, Integer.SIZE))
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    /** Reads {@code 2,0,1}, {@code 2 0 1}, {@code [2, 0, 1]}, {@code (2,)} and {@code ()}. */
    private static long[] integers(String option, String text, int bits) {
        if (text.isBlank()) {
            throw new TypeConversionException(option + " has an empty value; an empty list is ()");
        }
        String list = LAST_COMMA.matcher(unwrap(text)).replaceFirst("");
        String[] words = list.isEmpty() ? new String[0] : SEPARATOR.split(list, -1);
        return Arrays.stream(words)
                .mapToLong(word -> integer(option, text, word, bits))
                .toArray();
    }

    private static long integer(String option, String text, String word, int bits) {
        try {
            return bits == Long.SIZE ? Long.parseLong(word) : Integer.parseInt(word);
        } catch (NumberFormatException _) {
            throw refused(option, text, word, "is not a " + bits + "-bit integer");
        }
    }

    private static TypeConversionException refused(String option, String text, String word, String cause) {
        return new TypeConversionException(option + " \"" + text + "\": \"" + word + "\" " + cause);
    }

    /** Drops the brackets of a value that was pasted from Python. */
    private static String unwrap(String text) {
        String value = text.strip();
        return BRACKETED.matcher(value).matches()
                ? value.substring(1, value.length() - 1).strip()
                : value;
    }
}
