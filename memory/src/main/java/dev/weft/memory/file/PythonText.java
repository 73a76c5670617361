package dev.weft.memory.file;

import dev.weft.views.Shape;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Reads the Python literals of an npy header from left to right. Text that is not as expected gives an {@link
 * IllegalArgumentException} with the cause.
 */
final class PythonText {
    private static final int LONGEST_EXCERPT = 80;

    // Python 2 wrote u'text' and 3L. It read 010 as 8, and Python 3 refuses it.
    private static final Pattern QUOTE = Pattern.compile("u?(['\"])");
    private static final Pattern INTEGER = Pattern.compile("(-?(?:[1-9][0-9]*+|0++(?![0-9])))L?");

    /** Those that {@code repr} writes. */
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\([\\\\'\"nrt]|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4})");

    private final String text;
    private int at;

    PythonText(String text) {
        this.text = text.strip();
    }

    boolean bool() {
        boolean value = accept("True");
        if (!value && !accept("False")) {
            throw expected("True or False");
        }
        return value;
    }

    Shape shape() {
        LongStream.Builder extents = LongStream.builder();
        expect("(");
        while (!accept(")")) {
            extents.add(extent());
            separator(")");
        }
        return Shape.of(extents.build().toArray());
    }

    long extent() {
        String digits = token(INTEGER, "an extent");
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("extent " + excerpt(digits) + " is past the limit of 2^63 - 1", e);
        }
    }

    String string() {
        char quote = token(QUOTE, "a string").charAt(0);
        StringBuilder value = new StringBuilder();
        while (at < text.length() && text.charAt(at) != quote) {
            value.appendCodePoint(text.charAt(at) == '\\' ? escaped() : text.charAt(at++));
        }
        expect(String.valueOf(quote));
        return value.toString();
    }

    private int escaped() {
        String escape = token(ESCAPE, "an escape that Python prints");
        return switch (escape.charAt(0)) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'x', 'u', 'U' -> HexFormat.fromHexDigits(escape, 1, escape.length());
            default -> escape.charAt(0);
        };
    }

    /** The text of the next value, whatever it is. Brackets are only counted, so no depth needs a stack. */
    String anyValue() {
        skipSpace();
        int start = at;
        for (int depth = 0; depth > 0 || (at < text.length() && ",)]}".indexOf(text.charAt(at)) < 0); ) {
            if (at == text.length()) {
                throw expected("a closing bracket");
            }
            switch (text.charAt(at)) {
                case '\'', '"' -> {
                    string();
                    continue;
                }
                case '(', '[', '{' -> depth++;
                case ')', ']', '}' -> depth--;
                default -> {}
            }
            at++;
        }
        return text.substring(start, at).strip();
    }

    private String token(Pattern pattern, String name) {
        skipSpace();
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            throw expected(name);
        }
        at = matcher.end();
        return matcher.group(1);
    }

    void separator(String closer) {
        if (!accept(",") && !sees(closer)) {
            throw expected("',' or '" + closer + "'");
        }
    }

    /** The end of a tuple, which may have a comma before it. */
    void closeTuple() {
        separator(")");
        expect(")");
    }

    void expect(String word) {
        if (!accept(word)) {
            throw expected("'" + word + "'");
        }
    }

    void expectEnd() {
        skipSpace();
        if (at < text.length()) {
            throw expected("nothing more");
        }
    }

    boolean accept(String word) {
        boolean seen = sees(word);
        if (seen) {
            at += word.length();
        }
        return seen;
    }

    boolean sees(String word) {
        skipSpace();
        return text.startsWith(word, at);
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private IllegalArgumentException expected(String what) {
        String where = at < text.length() ? "at \"" + excerpt(text.substring(at)) + '"' : "at its end";
        return new IllegalArgumentException("the header is damaged: expected " + what + " " + where);
    }

    /** Text from a file, made fit for one line of a message. */
    static String excerpt(String text) {
        String start = text.length() > LONGEST_EXCERPT ? text.substring(0, LONGEST_EXCERPT) + "..." : text;
        return start.replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }
}
