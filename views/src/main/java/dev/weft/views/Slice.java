package dev.weft.views;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One item of NumPy's basic indexing. {@code slice(from(1), all().step(-2), newAxis(), ellipsis(), at(3))} is {@code
 * slice("1:, ::-2, None, ..., 3")}.
 *
 * <p>Negative numbers count from the end. The bounds of a range are clamped to the axis; an index outside it is refused.
 */
public final class Slice {
    enum Role {
        RANGE,
        INDEX,
        NEW_AXIS,
        ELLIPSIS
    }

    /** A bound that was left out. */
    static final long OPEN = Long.MIN_VALUE;

    private static final Slice ALL = new Slice(Role.RANGE, OPEN, OPEN, 1);
    private static final Slice NEW_AXIS = new Slice(Role.NEW_AXIS, OPEN, OPEN, 1);
    private static final Slice ELLIPSIS = new Slice(Role.ELLIPSIS, OPEN, OPEN, 1);

    final Role role;
    final long start;
    final long stop;
    final long step;

    Slice(Role role, long start, long stop, long step) {
        if (step == 0) {
            throw new IllegalArgumentException("the step of a range is 0");
        }
        this.role = role;
        this.start = start;
        this.stop = stop;
        this.step = step;
    }

    /** Returns {@code :}, the whole axis. */
    public static Slice all() {
        return ALL;
    }

    /** Returns {@code start:stop}. */
    public static Slice range(long start, long stop) {
        return new Slice(Role.RANGE, given(start), given(stop), 1);
    }

    /** Returns {@code start:}. */
    public static Slice from(long start) {
        return new Slice(Role.RANGE, given(start), OPEN, 1);
    }

    /** Returns {@code :stop}. */
    public static Slice until(long stop) {
        return new Slice(Role.RANGE, OPEN, given(stop), 1);
    }

    /** Returns a single index, which removes its axis. */
    public static Slice at(long index) {
        return new Slice(Role.INDEX, index, OPEN, 1);
    }

    /** Returns {@code None}, a new axis of extent 1. */
    public static Slice newAxis() {
        return NEW_AXIS;
    }

    /** Returns {@code ...}, which stands for all the axes that the other items leave. */
    public static Slice ellipsis() {
        return ELLIPSIS;
    }

    /**
     * Returns this range with another step. A negative one runs backward from the start.
     *
     * @throws IllegalArgumentException if the step is 0, or this is not a range
     */
    public Slice step(long step) {
        if (role != Role.RANGE) {
            throw new IllegalArgumentException("only a range takes a step, and " + this + " is not one");
        }
        return new Slice(role, start, stop, given(step));
    }

    /** Where this range starts on an axis. */
    long start(long extent) {
        return start != OPEN ? clamp(start, extent) : step > 0 ? 0 : extent - 1;
    }

    /** How many indices this range takes from its {@linkplain #start(long) first} on. */
    long count(long first, long extent) {
        long end = stop != OPEN ? clamp(stop, extent) : step > 0 ? extent : -1;
        long distance = step > 0 ? end - first : first - end;
        return distance <= 0 ? 0 : step == 1 || step == -1 ? distance : (distance - 1) / Math.abs(step) + 1;
    }

    /** A bound lies from 0 to the extent or, for a range that runs backward, one lower. */
    private long clamp(long bound, long extent) {
        long lowest = step > 0 ? 0 : -1;
        long index = bound < 0 ? bound + extent : bound;
        return index < lowest ? lowest : index > lowest + extent ? lowest + extent : index;
    }

    /** Keeps a number clear of {@link #OPEN}. No extent can tell the two lowest longs apart. */
    private static long given(long number) {
        return Math.max(number, OPEN + 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Slice slice
                && role == slice.role
                && start == slice.start
                && stop == slice.stop
                && step == slice.step;
    }

    @Override
    public int hashCode() {
        return Objects.hash(role, start, stop, step);
    }

    /** Returns this item as NumPy writes it. */
    @Override
    public String toString() {
        return switch (role) {
            case RANGE ->
                (start == OPEN ? "" : start) + ":" + (stop == OPEN ? "" : stop) + (step == 1 ? "" : ":" + step);
            case INDEX -> Long.toString(start);
            case NEW_AXIS -> "None";
            case ELLIPSIS -> "...";
        };
    }
}
