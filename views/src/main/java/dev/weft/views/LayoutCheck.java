package dev.weft.views;

import dev.weft.views.index.AxisMap;
import dev.weft.views.index.RowMajor;
import dev.weft.views.index.Step;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a layout declares with what it answers for each position. Call it from the tests of your own layout:
 *
 * {@snippet :
 * LayoutCheck.verify(new LowerTriangle(Shape.of(20, 20)));
 * }
 */
public final class LayoutCheck {
    /** The check holds 20 bytes for each position. */
    private static final int MOST_POSITIONS = 1 << 24;

    private final Layout layout;
    private final Shape shape;
    private final Shape sourceShape;
    /** For each position in row-major order, the row-major index of its source, or its fill if it is masked. */
    private final long[] sources;

    private final @Nullable Number[] fills;

    private LayoutCheck(Layout layout) {
        this.layout = layout;
        this.shape = layout.shape();
        this.sourceShape = layout.sourceShape();
        if (shape.size() > MOST_POSITIONS) {
            throw new IllegalArgumentException(
                    "check of layout " + layout + ": shape " + shape + " is past the limit of 2^24 positions");
        }
        this.sources = new long[(int) shape.size()];
        this.fills = new Number[sources.length];
    }

    /**
     * Asks a layout about every position, and returns if all of this holds. Of a {@link Chain}, it checks each layer that
     * is not built in. What the layout throws comes out unchanged.
     *
     * <ul>
     *   <li>A position in bounds maps into the source, and a masked one has a fill.
     *   <li>{@link Layout#toSourceChecked} agrees with {@link Layout#isInBounds} and {@link Layout#toSource}, which writes
     *       every coordinate.
     *   <li>No method changes the position.
     *   <li>{@link Layout#runLength} is at least 1, and no more than the true run, at each position and along each axis.
     *   <li>If it {@linkplain Layout#isOneToOne is one-to-one}, no two positions share a source.
     * </ul>
     *
     * @throws AssertionError that names the first fault and its position
     * @throws IllegalArgumentException if a layout to check has more than 2^24 positions
     */
    public static void verify(Layout layout) {
        if (layout instanceof Chain chain) {
            chain.layers().forEach(LayoutCheck::verify);
        } else if (!(layout instanceof Step)) {
            new LayoutCheck(layout).run();
        }
    }

    private void run() {
        for (int index = 0; index < sources.length; index++) {
            evaluate(index);
        }
        for (int axis = 0; axis < shape.rank() && sources.length > 0; axis++) {
            checkRuns(axis);
        }
        if (layout.isOneToOne()) {
            checkOneToOne();
        }
    }

    private void evaluate(int index) {
        long[] position = positionOf(index);
        long[] source = new long[sourceShape.rank()];
        long[] checked = new long[source.length];
        // Weft reuses these arrays, so a coordinate that is left out must not pass for 0.
        Arrays.fill(source, -1);
        boolean inBounds = layout.isInBounds(position);
        if (inBounds) {
            layout.toSource(position, source);
        } else {
            fills[index] = layout.fillAt(position);
        }
        boolean agrees =
                layout.toSourceChecked(position, checked) == inBounds && (!inBounds || Arrays.equals(source, checked));
        requireUnchanged(position, index);
        if (inBounds && !sourceShape.contains(source)) {
            throw fault("maps " + at(index) + " to " + Arrays.toString(source) + ", outside its source " + sourceShape);
        }
        if (!inBounds && fills[index] == null) {
            throw fault("masks " + at(index) + ", and its fill is null");
        }
        if (!agrees) {
            throw fault("answers otherwise in toSourceChecked than in isInBounds and toSource at " + at(index));
        }
        sources[index] = inBounds ? RowMajor.index(sourceShape, source) : AxisMap.MASKED;
    }

    /** Goes backward, since the true run of a position follows from that of the next. */
    private void checkRuns(int axis) {
        int stride = (int) shape.stride(axis);
        int[] lengths = new int[sources.length];
        int wrong = -1;
        long claim = 0;
        for (int index = sources.length - 1; index >= 0; index--) {
            long[] position = positionOf(index);
            long room = shape.extent(axis) - position[axis];
            int next = index + stride;
            if (room == 1 || !Objects.equals(fills[index], fills[next])) {
                lengths[index] = 1;
            } else {
                boolean continues =
                        lengths[next] > 1 && sources[next + stride] - sources[next] == sources[next] - sources[index];
                lengths[index] = continues ? lengths[next] + 1 : 2;
            }
            long declared = layout.runLength(position, axis);
            requireUnchanged(position, index);
            if (declared < 1 || Math.min(declared, room) > lengths[index]) {
                wrong = index;
                claim = declared;
            }
        }
        if (wrong >= 0) {
            throw fault("declares a run of " + claim + " from " + at(wrong) + " along axis " + axis
                    + ", where the run has length " + lengths[wrong]);
        }
    }

    private void checkOneToOne() {
        long[] sorted = sources.clone();
        Arrays.sort(sorted);
        for (int k = 1; k < sorted.length; k++) {
            if (sorted[k] != AxisMap.MASKED && sorted[k] == sorted[k - 1]) {
                int one = indexOf(sorted[k], 0);
                throw fault("declares that it is one-to-one, but " + at(one) + " and " + at(indexOf(sorted[k], one + 1))
                        + " share a source");
            }
        }
    }

    private int indexOf(long source, int from) {
        int index = from;
        while (sources[index] != source) {
            index++;
        }
        return index;
    }

    private void requireUnchanged(long[] position, int index) {
        if (!shape.contains(position) || RowMajor.index(shape, position) != index) {
            throw fault("changes the position " + at(index) + " that it is given");
        }
    }

    private long[] positionOf(int index) {
        long[] position = new long[shape.rank()];
        RowMajor.position(shape, index, position);
        return position;
    }

    private String at(int index) {
        return Arrays.toString(positionOf(index));
    }

    private AssertionError fault(String what) {
        return new AssertionError("layout " + layout + " " + what);
    }
}
