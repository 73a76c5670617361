package dev.weft.memory;

import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/** Lays out a tensor's values as {@code numpy.array2string} does by default. It reads only those that it shows. */
final class Printer {
    private static final int LINE_WIDTH = 75;
    /** A tensor with more elements shows only the edges of its axes. */
    private static final int THRESHOLD = 1000;

    private static final int EDGE = 3;
    /** The edges alone grow exponentially with the rank. Past this many, outer axes show only their first entry. */
    private static final int MOST_SHOWN = 10_000;
    /** Stands for the indices that are left out. */
    private static final long GAP = -1;

    private final long[][] shown;
    private final Iterator<String> words;
    private final StringBuilder text = new StringBuilder();
    private int lineStart;

    private Printer(Source source) {
        shown = shownIndices(source.shape());
        List<long[]> positions = new ArrayList<>();
        collect(new long[shown.length], 0, positions);
        Tensor tensor = source instanceof Formula formula ? computed(formula, positions) : (Tensor) source;
        words = Numerals.of(tensor, positions).iterator();
    }

    /** What follows the name of a tensor or a formula. */
    static String values(Source source) {
        try {
            return "\n" + (source.size() == 0 ? "[]" : new Printer(source).values());
        } catch (RuntimeException e) {
            // Debuggers and loggers print from any thread, and after the arena has closed.
            return " (unreadable: " + e.getMessage() + ")";
        }
    }

    /** The elements at some positions, each of which is replaced by its place in the result. */
    private static Tensor computed(Formula formula, List<long[]> positions) {
        long[] indices = new long[positions.size()];
        for (int k = 0; k < indices.length; k++) {
            long[] position = positions.set(k, new long[] {k});
            for (int axis = 0; axis < position.length; axis++) {
                indices[k] = indices[k] * formula.extent(axis) + position[axis];
            }
        }
        return formula.reshape(-1).take(0, indices).copy(Arena.ofAuto());
    }

    private static long[][] shownIndices(Shape shape) {
        long[][] shown = new long[shape.rank()][];
        long count = 1;
        for (int axis = shown.length - 1; axis >= 0; axis--) {
            long extent = shape.extent(axis);
            boolean elided = shape.size() > THRESHOLD && extent > 2 * EDGE;
            count = Math.min(count * (elided ? 2 * EDGE : extent), MOST_SHOWN + 1);
            if (count > MOST_SHOWN && extent > 1) {
                shown[axis] = new long[] {0, GAP};
            } else if (elided) {
                shown[axis] = LongStream.rangeClosed(0, 2 * EDGE)
                        .map(k -> k < EDGE ? k : k == EDGE ? GAP : extent - 1 - (2 * EDGE - k))
                        .toArray();
            } else {
                shown[axis] = LongStream.range(0, extent).toArray();
            }
        }
        return shown;
    }

    private void collect(long[] position, int axis, List<long[]> positions) {
        if (axis == shown.length) {
            positions.add(position.clone());
            return;
        }
        for (long index : shown[axis]) {
            if (index != GAP) {
                position[axis] = index;
                collect(position, axis + 1, positions);
            }
        }
    }

    private String values() {
        if (shown.length == 0) {
            return words.next().strip();
        }
        appendAxis(0);
        return text.toString();
    }

    private void appendAxis(int axis) {
        text.append('[');
        for (int k = 0; k < shown[axis].length; k++) {
            boolean gap = shown[axis][k] == GAP;
            if (axis == shown.length - 1) {
                appendWord(gap ? "..." : words.next(), k == 0);
                continue;
            }
            if (k > 0) {
                breakLine(shown.length - 1 - axis, axis + 1);
            }
            if (gap) {
                text.append("...");
            } else {
                appendAxis(axis + 1);
            }
        }
        text.append(']');
    }

    private void appendWord(String word, boolean first) {
        // Every line leaves room for all the closing brackets.
        boolean fits = text.length() - lineStart + 1 + word.length() <= LINE_WIDTH - shown.length;
        if (!first && fits) {
            text.append(' ');
        } else if (!first) {
            while (text.charAt(text.length() - 1) == ' ') {
                text.setLength(text.length() - 1);
            }
            breakLine(1, shown.length);
        }
        text.append(word);
    }

    private void breakLine(int breaks, int indent) {
        text.repeat('\n', breaks);
        lineStart = text.length();
        text.repeat(' ', indent);
    }
}
