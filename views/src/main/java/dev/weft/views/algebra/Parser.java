package dev.weft.views.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Reads tuples, layouts and tilers from left to right. It recurses no deeper than they may nest. */
final class Parser {
    /** How many characters a message shows on each side of the place. */
    private static final int CONTEXT = 60;

    private final String text;
    /** The next character, which is never a space. */
    private int at;

    private int depth;
    private int entries;

    private Parser(String text) {
        this.text = text;
        moveTo(0);
    }

    static IntTuple tuple(String text) {
        return whole(text, Parser::anyTuple);
    }

    /** The layout whose extents and strides are those of the text, put in {@code order}. */
    static Modes layout(String text, UnaryOperator<IntTuple> order) {
        return whole(text, parser -> parser.nextLayout(order));
    }

    static Tiler tiler(String text) {
        return whole(text, Parser::nextTiler);
    }

    private static <T> T whole(String text, Function<Parser, T> reader) {
        Parser parser = new Parser(text);
        T result = reader.apply(parser);
        if (parser.at < text.length()) {
            throw parser.expected("the end");
        }
        return result;
    }

    private Tiler nextTiler() {
        if (sees('<')) {
            return ByMode.of(list('>', this::nextTiler));
        }
        // As in CuTe, a tuple is a tiler by mode, unless strides follow it.
        if (sees('(') && !stridesFollow()) {
            return ByMode.of(list(')', this::nextTiler));
        }
        return acceptFree() ? Tiler.none() : nextLayout(UnaryOperator.identity());
    }

    /** Whether a colon follows the tuple that opens here. It looks no further than extents can reach. */
    private boolean stridesFollow() {
        int open = 0;
        for (int end = at; end < text.length() && open <= Bulk.MAX_DEPTH && text.charAt(end) != ':'; end++) {
            open += text.charAt(end) == '(' ? 1 : text.charAt(end) == ')' ? -1 : 0;
            if (open == 0) {
                return text.startsWith(":", afterSpaces(end + 1));
            }
        }
        return false;
    }

    private Modes nextLayout(UnaryOperator<IntTuple> order) {
        int start = at;
        // A layout may nest to the limit, however many tilers are around it.
        int tilers = depth;
        depth = 0;
        IntTuple extents = nextExtents();
        depth = tilers;
        IntTuple strides = accept(':') ? nextStrides(extents) : null;
        try {
            return strides == null
                    ? Modes.dense(order.apply(extents))
                    : new Modes(order.apply(extents), order.apply(strides));
        } catch (ArithmeticException | IllegalArgumentException e) {
            throw refused(start, Failures.cause(e) + " in the layout", "");
        }
    }

    private IntTuple anyTuple() {
        if (sees('(')) {
            return IntTuple.tuple(list(')', this::anyTuple));
        }
        return acceptFree() ? IntTuple.FREE : IntTuple.of(number("an integer, _ or ("));
    }

    private IntTuple nextExtents() {
        return sees('(') ? IntTuple.tuple(list(')', this::nextExtents)) : natural("an extent or (", "extent", "");
    }

    /** Follows the nesting of the extents, so that a misfit is found at its place. */
    private IntTuple nextStrides(IntTuple extents) {
        if (!extents.isTuple()) {
            return natural("the stride of extent " + extents, "stride", Modes.USE_FLIP);
        }
        if (!accept('(')) {
            throw expected("( to open the strides of " + Failures.text(extents));
        }
        List<IntTuple> strides = new ArrayList<>();
        for (IntTuple entry : extents.entries()) {
            strides.add(nextStrides(entry));
            if (!accept(',') && strides.size() < extents.rank()) {
                throw expected("a comma and the next stride of " + Failures.text(extents));
            }
        }
        if (!accept(')')) {
            throw expected(") to close the strides of " + Failures.text(extents));
        }
        return IntTuple.tuple(strides);
    }

    /** The items from the bracket that comes next to its closer. */
    private <T> List<T> list(char closer, Supplier<T> item) {
        if (++depth > Bulk.MAX_DEPTH) {
            throw refused(at, Bulk.TOO_DEEP, "");
        }
        moveTo(at + 1);
        List<T> items = new ArrayList<>();
        while (!accept(closer)) {
            if (++entries > Bulk.MAX_ENTRIES) {
                throw refused(at, "the entries in all are past the limit of " + Bulk.MAX_ENTRIES, "");
            }
            items.add(item.get());
            if (!accept(',') && !sees(closer)) {
                throw expected("a comma or " + closer);
            }
        }
        depth--;
        return items;
    }

    private IntTuple natural(String wanted, String role, String advice) {
        int start = at;
        long value = number(wanted);
        if (value < 0) {
            throw refused(start, role + " " + value + " is negative", advice);
        }
        return IntTuple.of(value);
    }

    private long number(String wanted) {
        // CUTLASS prints a constant of compile time as _4.
        int start = sees('_') ? at + 1 : at;
        int digits = text.startsWith("-", start) || text.startsWith("+", start) ? start + 1 : start;
        int end = digits;
        while (isDigit(end)) {
            end++;
        }
        if (end == digits) {
            throw expected(wanted);
        }
        try {
            long value = Long.parseLong(text, start, end, 10);
            moveTo(end);
            return value;
        } catch (NumberFormatException _) {
            throw refused(at, "the number is past the limit of 2^63 - 1", "");
        }
    }

    private boolean acceptFree() {
        boolean underscore = sees('_') && !isDigit(at + 1) && !text.startsWith("-", at + 1);
        int length = underscore ? 1 : text.regionMatches(true, at, "None", 0, 4) ? 4 : 0;
        moveTo(at + length);
        return length > 0;
    }

    private boolean isDigit(int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    private boolean sees(char wanted) {
        return at < text.length() && text.charAt(at) == wanted;
    }

    private boolean accept(char wanted) {
        boolean found = sees(wanted);
        if (found) {
            moveTo(at + 1);
        }
        return found;
    }

    private void moveTo(int index) {
        at = afterSpaces(index);
    }

    private int afterSpaces(int index) {
        int end = index;
        while (end < text.length() && isSpace(text.charAt(end))) {
            end++;
        }
        return end;
    }

    /** Pasted text also brings no-break spaces, and marks that have no width. */
    private static boolean isSpace(int c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
    }

    private IllegalArgumentException expected(String wanted) {
        String found = at < text.length() ? "\"" + Character.toString(shown(text.codePointAt(at))) + "\"" : "the end";
        return refused(at, "expected " + wanted, ", found " + found);
    }

    /** The cause and its place, then the text around that place on one line, with a caret under it. */
    private IllegalArgumentException refused(int place, String cause, String detail) {
        int from = Math.max(place - CONTEXT, 0);
        int to = Math.min(text.length() - place, CONTEXT) + place;
        StringBuilder line = new StringBuilder(from > 0 ? "  ..." : "  ");
        String caret = " ".repeat(line.length() + place - from) + "^";
        text.substring(from, to).codePoints().map(Parser::shown).forEach(line::appendCodePoint);
        line.append(to < text.length() ? "..." : "");
        return new IllegalArgumentException(
                cause + " at character " + (place + 1) + detail + "\n" + line + "\n" + caret);
    }

    private static int shown(int c) {
        return isSpace(c) ? ' ' : Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? '?' : c;
    }
}
