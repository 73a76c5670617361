package dev.weft.views;

import dev.weft.views.AxisPattern.Group;
import dev.weft.views.AxisPattern.NamedAxis;
import dev.weft.views.index.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the patterns of einops, and refuses those that could fit no shape. It remembers recent texts. */
final class PatternParser {
    private static final int END = -1;

    /** A group for each axis, and an ellipsis that stands for none. */
    private static final int MOST_GROUPS = Limits.MAX_RANK + 1;

    /** More than the literals in a program's hot loops. A power of two, so that a mask finds the slot. */
    private static final int SLOTS = 256;

    /** Racy but safe: a pattern is immutable. */
    private static final @Nullable AxisPattern[] RECENT = new AxisPattern[SLOTS];

    private final String text;
    private int at;
    /** The place of {@code at} for messages, in code points from 1. */
    private int place = 1;

    private PatternParser(String text) {
        this.text = text;
    }

    static AxisPattern parse(String text) {
        int slot = text.hashCode() & (RECENT.length - 1);
        AxisPattern known = RECENT[slot];
        if (known != null && known.text().equals(text)) {
            return known;
        }
        AxisPattern pattern = new PatternParser(text).pattern();
        if (text.length() <= Limits.LONGEST_REMEMBERED) {
            RECENT[slot] = pattern;
        }
        return pattern;
    }

    private AxisPattern pattern() {
        List<Group> left = side();
        if (!accept("->")) {
            throw expected("an axis or ->");
        }
        List<Group> right = side();
        if (next() != END) {
            throw expected("an axis or the end");
        }
        left.forEach(PatternParser::checkSplittable);
        checkSidesAgree(byName(left), byName(right));
        return new AxisPattern(text, left, right);
    }

    private List<Group> side() {
        List<Group> groups = new ArrayList<>();
        for (skipSpaces(); next() == '(' || isInWord(next()); skipSpaces()) {
            if (groups.size() == MOST_GROUPS) {
                throw refused(group() + " takes the rank past the limit of " + Limits.MAX_RANK);
            }
            groups.add(group());
        }
        return List.copyOf(groups);
    }

    private Group group() {
        int start = at;
        int startPlace = place;
        List<NamedAxis> axes = new ArrayList<>();
        if (accept("(")) {
            for (skipSpaces(); !accept(")"); skipSpaces()) {
                if (next() == '(') {
                    throw refused(AxisPattern.quote("(", place) + " opens a group inside a group");
                }
                if (!isInWord(next())) {
                    throw expected("an axis or )");
                }
                axes.add(axis());
            }
        } else {
            axes.add(axis());
        }
        axes.removeIf(axis -> axis.size() == 1);
        return new Group(List.copyOf(axes), withDots(text.substring(start, at)), startPlace);
    }

    private NamedAxis axis() {
        int start = at;
        int startPlace = place;
        while (isInWord(next())) {
            advance();
        }
        NamedAxis axis = new NamedAxis(withDots(text.substring(start, at)), 0, startPlace);
        String word = axis.name();
        if (word.codePoints().allMatch(Character::isDigit)) {
            return new NamedAxis(word, size(axis), startPlace);
        }
        if (word.contains(".") && !axis.isEllipsis()) {
            throw refused(axis + " is no axis: an ellipsis is three dots that stand alone");
        }
        if (Character.isDigit(word.codePointAt(0)) || word.startsWith("_") || word.endsWith("_")) {
            throw refused(axis + " is no axis: a name starts with a letter and does not end with _");
        }
        return axis;
    }

    private static long size(NamedAxis number) {
        try {
            long size = number.name()
                    .codePoints()
                    .mapToLong(Character::getNumericValue)
                    .reduce(0, (value, digit) -> Math.addExact(Math.multiplyExact(value, 10), digit));
            if (size == 0) {
                throw refused(number + " is no axis: an anonymous one has a size of at least 1");
            }
            return size;
        } catch (ArithmeticException _) {
            throw refused(number + " is past the limit of 2^63 - 1");
        }
    }

    private static void checkSplittable(Group group) {
        for (NamedAxis axis : group.axes()) {
            if (axis.isAnonymous()) {
                throw refused(axis + " is anonymous, so the right side cannot refer to it; name it and give its size");
            }
            if (axis.isEllipsis() && !group.isBareEllipsis()) {
                throw refused(axis + " is in a group, which only the right side allows");
            }
        }
    }

    private static Map<String, NamedAxis> byName(List<Group> side) {
        Map<String, NamedAxis> axes = new LinkedHashMap<>();
        for (Group group : side) {
            for (NamedAxis axis : group.axes()) {
                NamedAxis earlier = axis.isAnonymous() ? null : axes.put(axis.name(), axis);
                if (earlier != null) {
                    throw refused(axis + " repeats the one at character " + earlier.place());
                }
            }
        }
        return axes;
    }

    private static void checkSidesAgree(Map<String, NamedAxis> left, Map<String, NamedAxis> right) {
        for (NamedAxis axis : left.values()) {
            if (!right.containsKey(axis.name())) {
                throw refused(axis + " is missing on the right side");
            }
        }
        NamedAxis ellipsis = right.get(AxisPattern.ELLIPSIS);
        if (ellipsis != null && !left.containsKey(AxisPattern.ELLIPSIS)) {
            throw refused(ellipsis + " is missing on the left side");
        }
    }

    /** Editors turn three dots into one character. */
    private static String withDots(String part) {
        return part.replace("…", AxisPattern.ELLIPSIS);
    }

    private static boolean isInWord(int c) {
        return Character.isLetterOrDigit(c)
                || Character.getType(c) == Character.LETTER_NUMBER
                || c == '_'
                || c == '.'
                || c == '…';
    }

    private int next() {
        return at < text.length() ? text.codePointAt(at) : END;
    }

    private void advance() {
        at += Character.charCount(next());
        place++;
    }

    private boolean accept(String ascii) {
        boolean found = text.startsWith(ascii, at);
        if (found) {
            at += ascii.length();
            place += ascii.length();
        }
        return found;
    }

    private void skipSpaces() {
        while (Character.isWhitespace(next()) || Character.isSpaceChar(next())) {
            advance();
        }
    }

    private IllegalArgumentException expected(String what) {
        return refused("expected " + what + " at character " + place + ", found " + found());
    }

    private String found() {
        int c = next();
        if (c == END) {
            return "the end";
        }
        // Beyond ASCII, the culprit may be invisible, or look like a character that is allowed.
        String quoted = Refusal.text(Character.toString(c));
        return c > ' ' && c <= '~' ? quoted : quoted + " (U+%04X)".formatted(c);
    }

    private static IllegalArgumentException refused(String cause) {
        return new IllegalArgumentException(cause);
    }
}
