package dev.weft.views;

import dev.weft.views.index.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads NumPy's basic indexing, with or without its brackets. It remembers recent texts, which are mostly literals. */
final class SliceParser {
    private static final char END = '\uffff';

    /** An index for each axis of the source, a new axis for each of the result, and an ellipsis. */
    private static final int MOST_ITEMS = 2 * Limits.MAX_RANK + 1;

    /** More than the literals in a program's hot loops. A power of two, so that a mask finds the slot. */
    private static final int SLOTS = 256;

    /** Racy but safe: an entry is immutable. */
    private static final @Nullable Parsed[] RECENT = new Parsed[SLOTS];

    private record Parsed(String text, Sliced layout) {}

    private final String text;
    private int at;
    /** The character at {@code at}, which is never a space. */
    private char next;

    private SliceParser(String text) {
        this.text = text;
        moveTo(0);
    }

    static Sliced parse(Shape source, String text) {
        int slot = (text.hashCode() + source.hashCode()) & (RECENT.length - 1);
        Parsed known = RECENT[slot];
        if (known != null
                && known.text.equals(text)
                && known.layout.sourceShape().equals(source)) {
            return known.layout;
        }
        Sliced layout = Sliced.of(source, new SliceParser(text).items());
        if (text.length() <= Limits.LONGEST_REMEMBERED) {
            RECENT[slot] = new Parsed(text, layout);
        }
        return layout;
    }

    private Slice[] items() {
        char closer = accept('[') ? ']' : END;
        Slice[] items = new Slice[4];
        int count = 0;
        while (next != closer) {
            if (count == MOST_ITEMS) {
                throw new IllegalArgumentException(
                        "there are more items than fit the limit of rank " + Limits.MAX_RANK);
            }
            if (count == items.length) {
                items = Arrays.copyOf(items, 2 * count);
            }
            items[count++] = item();
            if (!accept(',') && next != closer) {
                throw expected(closer == END ? "a comma" : "a comma or ]");
            }
        }
        if (closer != END) {
            accept(closer);
        }
        if (at < text.length()) {
            throw expected("the end");
        }
        if (closer != END
                && count > 1
                && Arrays.stream(items, 0, count).allMatch(item -> item.role == Slice.Role.INDEX)) {
            throw new IllegalArgumentException("numbers in brackets are ambiguous: leave the brackets out for one index"
                    + " on each axis, or use take for a list of indices");
        }
        return Arrays.copyOf(items, count);
    }

    private Slice item() {
        if (next > '9' || next == '.') {
            if (acceptWord("...") || acceptWord("…") || acceptWord("Ellipsis")) {
                return Slice.ellipsis();
            }
            if (acceptNone() && next != ':') {
                return Slice.newAxis();
            }
        }
        long start = number();
        if (!accept(':')) {
            if (start == Slice.OPEN && next == '[') {
                throw new IllegalArgumentException(
                        "character " + (at + 1) + " starts a list of indices; use take for that");
            }
            if (start == Slice.OPEN) {
                throw expected("an index, a range, None or ...");
            }
            return Slice.at(start);
        }
        long stop = number();
        long step = accept(':') ? number() : Slice.OPEN;
        return new Slice(Slice.Role.RANGE, start, stop, step == Slice.OPEN ? 1 : step);
    }

    /** A number, or {@link Slice#OPEN} where there is none. One past {@code long} is clamped, as a bound would be. */
    private long number() {
        boolean negative = accept('-');
        boolean signed = negative || accept('+');
        if (!isDigit(next)) {
            if (signed) {
                throw expected("a digit");
            }
            acceptNone();
            return Slice.OPEN;
        }
        long value = 0;
        int end = at;
        for (; end < text.length() && isDigit(text.charAt(end)); end++) {
            int digit = text.charAt(end) - '0';
            value = value > Long.MAX_VALUE / 10 || value * 10 + digit < 0 ? Long.MAX_VALUE : value * 10 + digit;
        }
        moveTo(end);
        return negative ? -value : value;
    }

    private boolean acceptNone() {
        return next > ':' && (acceptWord("None") || acceptWord("np.newaxis") || acceptWord("newaxis"));
    }

    private boolean acceptWord(String word) {
        boolean found = text.regionMatches(true, at, word, 0, word.length());
        if (found) {
            moveTo(at + word.length());
        }
        return found;
    }

    private boolean accept(char expected) {
        boolean found = next == expected;
        if (found) {
            moveTo(at + 1);
        }
        return found;
    }

    private void moveTo(int index) {
        at = index;
        while (at < text.length() && isSpace(text.charAt(at))) {
            at++;
        }
        next = at < text.length() ? text.charAt(at) : END;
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
