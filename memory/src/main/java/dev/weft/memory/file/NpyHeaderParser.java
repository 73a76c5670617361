package dev.weft.memory.file;

import dev.weft.views.Shape;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads the Python dictionary in an npy header. Nothing that it accepts nests, so it takes one pass and no stack. */
final class NpyHeaderParser {
    private static final int LONGEST_EXCERPT = 80;

    // Python 2 wrote u'text' and 3L. It read 010 as 8, and Python 3 refuses it.
    private static final Pattern STRING = Pattern.compile("u?('[^']*+'|\"[^\"]*+\")");
    private static final Pattern INTEGER = Pattern.compile("(-?(?:[1-9][0-9]*+|0++(?![0-9])))L?");

    private final String text;
    private int at;

    private NpyHeaderParser(String text) {
        this.text = text;
    }

    /** Throws {@link IllegalArgumentException} with the cause if the text is no header that Weft can read. */
    static NpyHeader parse(String text) {
        return new NpyHeaderParser(text.strip()).dictionary();
    }

    private NpyHeader dictionary() {
        String descr = null;
        Boolean columnMajor = null;
        Shape shape = null;
        expect("{");
        while (!accept("}")) {
            String key = string();
            expect(":");
            switch (key) {
                case "descr" -> descr = descr();
                case "fortran_order" -> columnMajor = bool();
                case "shape" -> shape = shape();
                default -> throw new IllegalArgumentException("the header has the unknown key '" + excerpt(key) + "'");
            }
            separator("}");
        }
        if (at < text.length()) {
            throw expected("nothing more");
        }
        String type = present(descr, "descr");
        return new NpyHeader(
                NpyTypes.dtype(type),
                NpyTypes.order(type),
                present(shape, "shape"),
                present(columnMajor, "fortran_order"));
    }

    private static <T> T present(@Nullable T value, String key) {
        if (value == null) {
            throw new IllegalArgumentException("the header lacks the key '" + key + "'");
        }
        return value;
    }

    private String descr() {
        if (sees("[") || sees("(")) {
            int next = text.indexOf(", 'fortran_order'", at);
            throw NpyTypes.unsupported(text.substring(at, next < 0 ? text.length() : next), "structured records");
        }
        return string();
    }

    private boolean bool() {
        boolean value = accept("True");
        if (!value && !accept("False")) {
            throw expected("True or False");
        }
        return value;
    }

    private Shape shape() {
        LongStream.Builder extents = LongStream.builder();
        expect("(");
        while (!accept(")")) {
            String digits = token(INTEGER, "an extent");
            try {
                extents.add(Long.parseLong(digits));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException("extent " + excerpt(digits) + " is past the limit of 2^63 - 1", e);
            }
            separator(")");
        }
        return Shape.of(extents.build().toArray());
    }

    private String string() {
        String quoted = token(STRING, "a string");
        return quoted.substring(1, quoted.length() - 1);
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

    private void separator(String closer) {
        if (!accept(",") && !sees(closer)) {
            throw expected("',' or '" + closer + "'");
        }
    }

    private void expect(String word) {
        if (!accept(word)) {
            throw expected("'" + word + "'");
        }
    }

    private boolean accept(String word) {
        boolean seen = sees(word);
        if (seen) {
            at += word.length();
        }
        return seen;
    }

    private boolean sees(String word) {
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
        return start.replaceAll("\\p{Cc}", "?");
    }
}
