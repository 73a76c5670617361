package dev.weft.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.views.Shape;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The arguments of a view step, from an input such as {@code 4 6|a (b c) -> c a b|c=2}. Any input gives some. */
record Call(Shape shape, String text, Map<String, Long> sizes) {
    private static final Pattern NUMBER = Pattern.compile("\\d++");
    private static final Pattern SIZE = Pattern.compile("([^ =]*+)=(-?\\d++)");

    static Call of(byte[] input) {
        String[] parts = (new String(input, UTF_8) + "||").split("\\|", -1);
        Map<String, Long> sizes = new HashMap<>();
        SIZE.matcher(parts[2]).results().forEach(size -> sizes.put(size.group(1), number(size.group(2))));
        return new Call(shape(parts[0]), parts[1], sizes);
    }

    private static Shape shape(String text) {
        try {
            return Shape.of(NUMBER.matcher(text)
                    .results()
                    .mapToLong(extent -> number(extent.group()))
                    .toArray());
        } catch (IllegalArgumentException _) {
            return Shape.of();
        }
    }

    private static long number(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException _) {
            return Long.MAX_VALUE;
        }
    }
}
