package dev.weft.views;

import java.util.Arrays;

/** Reads NumPy's basic indexing, with or without its brackets. It cuts no substrings: this runs for every view. */
final class SliceParser {
    private static final char END = '\uffff';

    private final String text;
    private int at;

    private SliceParser(String text) {
        this.text = text;
    }

    static Slice[] parse(String text) {
        return new SliceParser(text).items();
    }

    private Slice[] items() {
        char closer = accept('[') ? ']' : END;
        Slice[] items = new Slice[4];
        int count = 0;
        while (peek() != closer) {
            if (count == items.length) {
                items = Arrays.copyOf(items, 2 * count);
            }
            items[count++] = item();
            if (!accept(',') && peek() != closer) {
                throw expected(closer == END ? "a comma" : "a comma or ]");
            }
        }
        if (closer != END) {
            at++;
            skipSpaces();
        }
        if (at < text.length()) {
            throw expected("the end");
        }
        return Arrays.copyOf(items, count);
    }

    private Slice item() {
        char first = peek();
        if (first > '9' || first == '.') {
            if (acceptWord("...") || acceptWord("…") || acceptWord("Ellipsis")) {
                return Slice.ellipsis();
            }
            if (acceptNone() && peek() != ':') {
                return Slice.newAxis();
            }
        }
        long start = number();
        if (!accept(':')) {
            if (start == Slice.OPEN) {
                throw expected("an index, a range, None or ...");
            }
            return Slice.at(start);
        }
        long stop = number();
        long step = accept(':') ? number() : Slice.OPEN;
        return new Slice(Slice.Kind.RANGE, start, stop, step == Slice.OPEN ? 1 : step);
    }

    /** A number, or {@link Slice#OPEN} where there is none. One past {@code long} is clamped, as a bound would be. */
    private long number() {
        boolean negative = accept('-');
        boolean signed = negative || accept('+');
        if (!isDigit(peek())) {
            if (signed) {
                throw expected("a digit");
            }
            acceptNone();
            return Slice.OPEN;
        }
        long value = 0;
        for (; at < text.length() && isDigit(text.charAt(at)); at++) {
            int digit = text.charAt(at) - '0';
            value = value > Long.MAX_VALUE / 10 || value * 10 + digit < 0 ? Long.MAX_VALUE : value * 10 + digit;
        }
        return negative ? -value : value;
    }

    private boolean acceptNone() {
        return peek() > ':' && (acceptWord("None") || acceptWord("np.newaxis") || acceptWord("newaxis"));
    }

    private boolean acceptWord(String word) {
        boolean found = text.regionMatches(true, at, word, 0, word.length());
        at += found ? word.length() : 0;
        return found;
    }

    private boolean accept(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private char peek() {
        skipSpaces();
        return at < text.length() ? text.charAt(at) : END;
    }

    private void skipSpaces() {
        while (at < text.length() && isSpace(text.charAt(at))) {
            at++;
        }
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || (c > '~' && Character.isSpaceChar(c));
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private IllegalArgumentException expected(String what) {
        String found = at < text.length() ? "\"" + Character.toString(text.codePointAt(at)) + "\"" : "the end";
        return new IllegalArgumentException("expected " + what + " at character " + (at + 1) + ", found " + found);
    }
}
