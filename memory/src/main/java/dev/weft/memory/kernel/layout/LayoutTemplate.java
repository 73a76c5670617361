package dev.weft.memory.kernel.layout;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Entries;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import dev.weft.views.Layout;
import dev.weft.views.index.AxisMap;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The template of every {@link LayoutLoop}. Only its {@linkplain Templates copies} run.
 *
 * <p>The arrays of coordinates are made in the loops' own methods, and their first four entries are reached by constant
 * indices alone. So once the JIT has inlined the layout, it keeps them in registers. A loop over the axes would prevent that.
 */
final class LayoutTemplate implements LayoutLoop {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final int RANK = KEY.rank();
    private static final int SOURCE_RANK = KEY.sourceRank();
    private static final int AXIS = KEY.axis();
    private static final boolean ADJACENT = KEY.adjacent();
    private static final boolean DENSE = KEY.dense();
    private static final Overrides OVERRIDES = Overrides.of(KEY.owner());

    private static final @Nullable Transfer TRANSFER = KEY.transfer();
    private static final boolean LISTS = TRANSFER == null;
    private static final boolean WRITES = TRANSFER != null && !TRANSFER.reads();
    private static final boolean CASTS = TRANSFER != null && !TRANSFER.from().equals(TRANSFER.to());
    private static final int READ = TRANSFER == null ? 1 : TRANSFER.from().width();
    private static final int WRITTEN = TRANSFER == null ? 1 : TRANSFER.to().width();
    private static final int LINE_WIDTH = WRITES ? READ : WRITTEN;
    private static final Class<? extends MemorySegment> IN =
            TRANSFER == null ? MemorySegment.class : TRANSFER.sides().source();
    private static final Class<? extends MemorySegment> OUT =
            TRANSFER == null ? MemorySegment.class : TRANSFER.sides().target();

    private static final boolean IN_ARRAYS = KEY.inArrays();
    private static final Class<?> IN_ENTRY = SegmentKinds.lanes(IN);
    private static final Class<?> OUT_ENTRY = SegmentKinds.lanes(OUT);
    private static final int LAYOUT_WIDTH = WRITES ? WRITTEN : READ;

    private static final boolean IS_BULK = !LISTS && !CASTS && ADJACENT;

    /** The shortest run that repays a call to the bulk copy. */
    private static final int BULK_BYTES = 32;

    @Override
    @NotInlined
    public int each(Walker walker, int count) {
        Layout layout = KEY.owner().cast(walker.layout);
        // In arrays, offsets count entries from the start of the array.
        Object in = IN_ARRAYS ? Objects.requireNonNull(walker.inArray) : IN.cast(walker.in);
        Object out = IN_ARRAYS ? Objects.requireNonNull(walker.outArray) : OUT.cast(walker.out);
        int lineUnit = IN_ARRAYS ? LINE_WIDTH : 1;
        long origin = DENSE
                ? 0
                : walker.origin
                        + (IN_ARRAYS
                                ? (WRITES ? OUT.cast(walker.out) : IN.cast(walker.in)).address() / LAYOUT_WIDTH
                                : 0);
        long lineAt = (walker.lineAt + (IN_ARRAYS ? (WRITES ? IN.cast(walker.in) : OUT.cast(walker.out)).address() : 0))
                / lineUnit;
        long lineStep = (ADJACENT ? LINE_WIDTH : walker.lineStep) / lineUnit;
        long[] position = new long[RANK];
        long[] source = new long[SOURCE_RANK];
        long step = ADJACENT ? 1 : walker.step;
        long[] list = walker.list;
        Number fill = walker.fill;
        long fillLow = walker.fillLow;
        long fillHigh = walker.fillHigh;
        int done = 0;
        while (done < count) {
            int length = AXIS < 0 ? count : lengthOfLine(walker, count - done);
            long start = AXIS < 0 ? 0 : walker.position[AXIS];
            long at0 = RANK > 0 ? walker.position[0] : 0;
            long at1 = RANK > 1 ? walker.position[1] : 0;
            long at2 = RANK > 2 ? walker.position[2] : 0;
            long at3 = RANK > 3 ? walker.position[3] : 0;
            if (RANK > 4) {
                System.arraycopy(walker.position, 0, position, 0, RANK);
            }
            if (AXIS == COUNTED) {
                scatter(walker.indexAt(0), position, walker.extents);
            }
            int k = 0;
            for (; k < length; k++) {
                if (AXIS == SCATTERED) {
                    scatter(walker.indexAt(k), position, walker.extents);
                } else if (AXIS != COUNTED) {
                    place(position, start + k * step, at0, at1, at2, at3);
                }
                long at = IN_ARRAYS || LISTS ? (int) lineAt + k * (int) lineStep : lineAt + k * lineStep;
                if (map(layout, position, source)) {
                    long offset = (origin + elementOf(walker, source)) * (IN_ARRAYS ? 1 : LAYOUT_WIDTH);
                    if (LISTS) {
                        list[(int) at] = offset;
                    } else if (IN_ARRAYS) {
                        long bits = Entries.get(in, (int) (WRITES ? at : offset), IN_ENTRY);
                        Entries.set(out, (int) (WRITES ? offset : at), OUT_ENTRY, converted(bits));
                    } else {
                        cell((MemorySegment) in, WRITES ? at : offset, (MemorySegment) out, WRITES ? offset : at);
                    }
                } else if (!WRITES) {
                    if (!hasFill(layout, position, fill)) {
                        break;
                    } else if (LISTS) {
                        list[(int) at] = AxisMap.MASKED;
                    } else if (IN_ARRAYS) {
                        Entries.set(out, (int) at, OUT_ENTRY, fillLow);
                    } else {
                        store((MemorySegment) out, at, fillLow, fillHigh);
                    }
                }
                if (AXIS == COUNTED) {
                    count(position, walker.extents);
                }
            }
            done += k;
            lineAt += k * lineStep;
            advance(walker, k);
            if (k < length) {
                break;
            }
        }
        return done;
    }

    @Override
    @NotInlined
    public int runs(Walker walker, int count) {
        Layout layout = KEY.owner().cast(walker.layout);
        MemorySegment in = IN.cast(Objects.requireNonNull(walker.in));
        MemorySegment out = OUT.cast(Objects.requireNonNull(walker.out));
        long[] position = new long[RANK];
        long[] first = new long[SOURCE_RANK];
        long[] second = new long[SOURCE_RANK];
        long[] last = new long[SOURCE_RANK];
        long step = ADJACENT ? 1 : walker.step;
        // Adjacent runs that continue each other are copied as one. So many elements wait, and end just before these
        // two.
        long waiting = 0;
        long next = 0;
        long done = 0;
        boolean stopped = false;
        while (done < count && !stopped) {
            long at0 = RANK > 0 ? walker.position[0] : 0;
            long at1 = RANK > 1 ? walker.position[1] : 0;
            long at2 = RANK > 2 ? walker.position[2] : 0;
            long at3 = RANK > 3 ? walker.position[3] : 0;
            if (RANK > 4) {
                System.arraycopy(walker.position, 0, position, 0, RANK);
            }
            long start = walker.position[AXIS];
            long end = done + lengthOfLine(walker, (int) (count - done));
            long begun = done;
            do {
                place(position, start, at0, at1, at2, at3);
                long declared = layout.runLength(position, AXIS);
                long length = Math.min(end - done, ADJACENT ? declared : Math.ceilDiv(declared, step));
                stopped = true;
                if (length < SHORTEST_RUN) {
                    break;
                }
                long element = AxisMap.MASKED;
                long spacing = 0;
                if (map(layout, position, first)) {
                    position[AXIS] = start + step;
                    if (!map(layout, position, second)) {
                        break;
                    }
                    position[AXIS] = start + (length - 1) * step;
                    if (!map(layout, position, last)) {
                        break;
                    }
                    element = elementOf(walker, first);
                    spacing = elementOf(walker, second) - element;
                    // Where the source has gaps, only a run that is even on every axis is sure to miss them.
                    if (!isEven(element, element + spacing, elementOf(walker, last), length)
                            || (!DENSE && !isEven(first, second, last, length))) {
                        break;
                    }
                    element += DENSE ? 0 : walker.origin;
                } else if (!isMaskedAlike(layout, position, first, walker.fill, start)
                        || !isMaskedAlike(layout, position, first, walker.fill, start + step)
                        || !isMaskedAlike(layout, position, first, walker.fill, start + (length - 1) * step)) {
                    break;
                }
                boolean joins = IS_BULK && spacing == 1;
                if (IS_BULK && waiting > 0 && (!joins || element != next)) {
                    // Written out, since a call costs as much as a short copy.
                    long stored = (next - waiting) * READ;
                    long line = walker.lineAt + (done - waiting) * READ;
                    MemorySegment.copy(in, WRITES ? line : stored, out, WRITES ? stored : line, waiting * READ);
                    waiting = 0;
                }
                if (joins) {
                    waiting += length;
                    next = element + length;
                } else {
                    take(walker, element, spacing, (int) done, (int) length);
                }
                done += length;
                start += length * step;
                stopped = false;
            } while (done < end);
            advance(walker, (int) (done - begun));
        }
        if (waiting > 0) {
            take(walker, next - waiting, 1, (int) (done - waiting), (int) waiting);
        }
        return (int) done;
    }

    @Override
    public void one(Walker walker, long element) {
        take(walker, element, 0, 0, 1);
        advance(walker, 1);
    }

    /** Writes each coordinate anew, so that the JIT sees what the layout will read. */
    private static void place(long[] position, long moving, long first, long second, long third, long fourth) {
        if (RANK > 0) {
            position[0] = first;
        }
        if (RANK > 1) {
            position[1] = second;
        }
        if (RANK > 2) {
            position[2] = third;
        }
        if (RANK > 3) {
            position[3] = fourth;
        }
        position[AXIS] = moving;
    }

    private static void scatter(long index, long[] position, long[] extents) {
        long rest = index;
        for (int axis = RANK - 1; axis >= 4; axis--) {
            rest = split(rest, axis, position, extents);
        }
        split(
                split(split(split(rest, 3, position, extents), 2, position, extents), 1, position, extents),
                0,
                position,
                extents);
    }

    private static long split(long index, int axis, long[] position, long[] extents) {
        if (axis >= RANK) {
            return index;
        }
        long outer = axis == 0 ? 0 : index / extents[axis];
        position[axis] = index - outer * extents[axis];
        return outer;
    }

    /** Moves to the next position in row-major order. */
    private static void count(long[] position, long[] extents) {
        for (int axis = RANK - 1; axis >= 4; axis--) {
            if (!wraps(axis, position, extents)) {
                return;
            }
        }
        if (wraps(3, position, extents) && wraps(2, position, extents) && wraps(1, position, extents)) {
            position[0]++;
        }
    }

    private static boolean wraps(int axis, long[] position, long[] extents) {
        if (axis < RANK) {
            if (++position[axis] < extents[axis]) {
                return false;
            }
            position[axis] = 0;
        }
        return true;
    }

    /** How many positions come before the end of the axis. */
    private static int lengthOfLine(Walker walker, int most) {
        long at = walker.position[AXIS];
        long step = ADJACENT ? 1 : walker.step;
        long room = step > 0 ? (walker.extents[AXIS] - 1 - at) / step : at / -step;
        return (int) Math.min(most, room + 1);
    }

    /** Moves along the axis, at most to the first position of the next line. */
    private static void advance(Walker walker, int count) {
        if (AXIS < 0) {
            return;
        }
        long[] position = walker.position;
        position[AXIS] += count * (ADJACENT ? 1 : walker.step);
        for (int axis = AXIS; axis > 0; axis--) {
            if (position[axis] >= walker.extents[axis]) {
                position[axis] -= walker.extents[axis];
                position[axis - 1]++;
            } else if (!ADJACENT && position[axis] < 0) {
                position[axis] += walker.extents[axis];
                position[axis - 1]--;
            } else {
                break;
            }
        }
    }

    /** The layout's own default would do the same, but with a profile that all layouts share. */
    private static boolean map(Layout layout, long[] position, long[] source) {
        if (OVERRIDES.toSourceChecked()) {
            return layout.toSourceChecked(position, source);
        }
        if (OVERRIDES.isInBounds() && !layout.isInBounds(position)) {
            return false;
        }
        layout.toSource(position, source);
        return true;
    }

    private static boolean isMaskedAlike(
            Layout layout, long[] position, long[] source, @Nullable Number fill, long coordinate) {
        position[AXIS] = coordinate;
        return !map(layout, position, source) && (WRITES || hasFill(layout, position, fill));
    }

    private static boolean hasFill(Layout layout, long[] position, @Nullable Number fill) {
        return fill != null && (!OVERRIDES.fillAt() || fill.equals(layout.fillAt(position)));
    }

    private static long elementOf(Walker walker, long[] source) {
        long element = term(0, walker.axis0, source)
                + term(1, walker.axis1, source)
                + term(2, walker.axis2, source)
                + term(3, walker.axis3, source);
        for (int axis = 4; axis < SOURCE_RANK; axis++) {
            element += term(axis, walker.axes[axis], source);
        }
        return element;
    }

    /** The JIT knows {@code checkIndex}, and takes it out of the loop where the layout is linear. */
    private static long term(int axis, Walker.SourceAxis of, long[] source) {
        if (axis >= SOURCE_RANK) {
            return 0;
        }
        return Objects.checkIndex(source[axis], of.extent()) * (DENSE && axis == SOURCE_RANK - 1 ? 1 : of.stride());
    }

    private static boolean isEven(long[] first, long[] second, long[] last, long length) {
        for (int axis = 4; axis < SOURCE_RANK; axis++) {
            if (!isEven(first[axis], second[axis], last[axis], length)) {
                return false;
            }
        }
        return (SOURCE_RANK < 1 || isEven(first[0], second[0], last[0], length))
                && (SOURCE_RANK < 2 || isEven(first[1], second[1], last[1], length))
                && (SOURCE_RANK < 3 || isEven(first[2], second[2], last[2], length))
                && (SOURCE_RANK < 4 || isEven(first[3], second[3], last[3], length));
    }

    /** A spacing past 32 bits fails, so that no product overflows. */
    private static boolean isEven(long first, long second, long last, long length) {
        long spacing = second - first;
        return spacing == (int) spacing && last - first == spacing * (length - 1);
    }

    /** Moves or lists a run that comes after {@code done} positions. Its first element may be {@link AxisMap#MASKED}. */
    @NotInlined
    private static void take(Walker walker, long element, long spacing, int done, int length) {
        if (element == AxisMap.MASKED) {
            takeMasked(walker, done, length);
            return;
        }
        if (LISTS) {
            walker.listed.add(element, spacing, length);
            return;
        }
        MemorySegment in = IN.cast(walker.in);
        MemorySegment out = OUT.cast(walker.out);
        long lineStep = ADJACENT ? LINE_WIDTH : walker.lineStep;
        long lineAt = walker.lineAt + done * lineStep;
        long from = WRITES ? lineAt : element * READ;
        long to = WRITES ? element * WRITTEN : lineAt;
        long sourceStep = WRITES ? lineStep : spacing * READ;
        long targetStep = WRITES ? spacing * WRITTEN : lineStep;
        if (sourceStep != READ || targetStep != WRITTEN) {
            for (int k = 0; k < length; k++) {
                cell(in, from + k * sourceStep, out, to + k * targetStep);
            }
        } else if (CASTS || length < BULK_BYTES / READ) {
            for (int k = 0; k < length; k++) {
                cell(in, from + (long) k * READ, out, to + (long) k * WRITTEN);
            }
        } else {
            MemorySegment.copy(in, from, out, to, (long) length * READ);
        }
    }

    private static void takeMasked(Walker walker, int done, int length) {
        if (LISTS) {
            walker.listMasked(length);
        } else if (!WRITES) {
            MemorySegment out = OUT.cast(walker.out);
            long lineStep = ADJACENT ? LINE_WIDTH : walker.lineStep;
            long to = walker.lineAt + done * lineStep;
            long low = walker.fillLow;
            long high = walker.fillHigh;
            if (lineStep == WRITTEN && (low | high) == 0) {
                out.asSlice(to, (long) length * WRITTEN).fill((byte) 0);
                return;
            }
            for (int k = 0; k < length; k++) {
                store(out, to + k * lineStep, low, high);
            }
        }
    }

    private static void cell(MemorySegment in, long from, MemorySegment out, long to) {
        long low = converted(Bits.load(in, from, Math.min(READ, Long.BYTES)));
        store(out, to, low, READ > Long.BYTES ? Bits.load(in, from + Long.BYTES, Long.BYTES) : 0);
    }

    /** Only a complex128 has high bits. */
    private static void store(MemorySegment out, long to, long low, long high) {
        Bits.store(out, to, Math.min(WRITTEN, Long.BYTES), low);
        if (WRITTEN > Long.BYTES) {
            Bits.store(out, to + Long.BYTES, Long.BYTES, high);
        }
    }

    private static long converted(long bits) {
        if (!CASTS || TRANSFER == null) {
            return bits;
        }
        long read = TRANSFER.from().swapped() ? Bits.swap(bits, READ) : bits;
        long result =
                Conversions.convert(read, TRANSFER.from().dtype(), TRANSFER.to().dtype());
        return TRANSFER.to().swapped() ? Bits.swap(result, WRITTEN) : result;
    }
}
