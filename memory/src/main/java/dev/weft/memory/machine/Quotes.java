package dev.weft.memory.machine;

import java.util.stream.Collectors;

/** Text from outside, such as a name in a file or the value of a property, as it may stand in a message. */
public final class Quotes {
    private static final int LONGEST_QUOTE = 200;

    private Quotes() {}

    /** A text as a message shows it: in quotes, on one line, and cut short if it is very long. */
    public static String quote(String text) {
        return "\"" + excerpt(text) + "\"";
    }

    /** The same without the quotes. */
    public static String excerpt(String text) {
        return visible(start(text)) + (text.length() > LONGEST_QUOTE ? "..." : "");
    }

    /** The text with escapes for all that could break a line, steer a terminal or go unseen. */
    public static String visible(String text) {
        return text.codePoints()
                .mapToObj(c -> isHidden(c) ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining());
    }

    private static boolean isHidden(int codePoint) {
        int type = Character.getType(codePoint);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.SURROGATE
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }

    /** As much of a text as a message shows. */
    public static String start(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_QUOTE));
    }
}
