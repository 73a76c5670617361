package dev.weft.memory.kernel.layout;

import static dev.weft.memory.kernel.layout.LayoutLoop.COUNTED;
import static dev.weft.memory.kernel.layout.LayoutLoop.SCATTERED;
import static dev.weft.memory.kernel.layout.LayoutLoop.SHORTEST_RUN;

import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.views.Layout;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.Follower;
import dev.weft.views.index.Opaque;
import dev.weft.views.index.RowMajor;
import dev.weft.views.index.Runs;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends runs of indices through a user's layout, and either lists the results or moves their elements. It picks a {@link
 * LayoutLoop} for each run, holds that loop's state, and does what the loop leaves. It serves one thread of one call.
 */
public final class Walker implements Follower {
    /** The most positions that are mapped one by one before the layout is asked for a run again. */
    private static final int LONGEST_PAUSE = 1 << 12;

    /** A shorter last axis is {@linkplain LayoutLoop#COUNTED counted}. */
    private static final int SHORTEST_LINE = 8;

    private static final long[] NO_LIST = {};
    private static final SourceAxis NO_AXIS = new SourceAxis(1, 0);

    /**
     * Where a transfer's elements are.
     *
     * @param base the byte offset that the layout's indices count from
     * @param fills gives memory that starts with a fill as an element of the target
     */
    public record Memory(
            MemorySegment source, MemorySegment target, long base, Function<Number, MemorySegment> fills) {}

    /** The stride counts elements. */
    record SourceAxis(long extent, long stride) {}

    final Layout layout;
    final long[] extents;
    /** With the axes of the source, leads to the index of an element. */
    final long origin;

    /** At least four. The first four have fields too, which the JIT keeps out of a loop as it cannot an array's entries. */
    final SourceAxis[] axes;

    final SourceAxis axis0;
    final SourceAxis axis1;
    final SourceAxis axis2;
    final SourceAxis axis3;
    /** Of these two, the layout's own starts with its element 0. */
    final MemorySegment in;

    final MemorySegment out;
    /** The arrays behind them, if each element is one entry. */
    final @Nullable Object inArray;

    final @Nullable Object outArray;

    /** The next position, unless they are scattered, and how far it moves along its axis. */
    final long[] position;

    long step;
    /** The next byte offset in the line, or the next place in the {@link #list}. */
    long lineAt;

    long lineStep;
    Runs listed = new Runs();
    long[] list = NO_LIST;
    /** The last fill that was met, and its bits in the target. */
    @Nullable
    Number fill;

    long fillLow;
    long fillHigh;

    private final Opaque opaque;
    private final boolean isDense;
    private final boolean inArrays;
    private final Overrides overrides;
    private final long[] indexStrides;
    private final @Nullable Transfer transfer;
    private final @Nullable Memory memory;
    private final long positions;
    /** Two for each axis, and for scattered and counted positions. */
    private final @Nullable LayoutLoop[] loops;

    /** The next index and the distance to the one after, or its place in {@link #indices}. */
    private long index = -1;

    private long indexStep;
    private long @Nullable [] indices;
    private int axis = SCATTERED;
    private int pause = SHORTEST_RUN;

    private Walker(Placed placed, long positions, @Nullable Transfer transfer, @Nullable Memory memory) {
        this.opaque = placed.opaque();
        this.layout = opaque.layout();
        this.overrides = Overrides.of(layout.getClass());
        this.extents = opaque.shape().toArray();
        this.indexStrides = Placed.rowMajorStrides(opaque.shape());
        this.position = new long[extents.length];
        this.loops = new LayoutLoop[2 * (extents.length - COUNTED)];
        this.positions = positions;
        this.transfer = transfer;
        this.memory = memory;
        long base = memory == null ? 0 : memory.base();
        MemorySegment source = memory == null ? MemorySegment.NULL : memory.source();
        MemorySegment target = memory == null ? MemorySegment.NULL : memory.target();
        boolean reads = transfer != null && transfer.reads();
        this.in = reads ? source.asSlice(base) : source;
        this.out = reads ? target : target.asSlice(base);
        this.inArray = transfer == null ? null : entriesOf(in, transfer.from().width());
        this.outArray = transfer == null ? null : entriesOf(out, transfer.to().width());
        this.inArrays = inArray != null && outArray != null;
        this.isDense = placed.isDense() && (!inArrays || (reads ? in : out).address() == 0);
        this.origin = placed.origin();
        long[] strides = placed.strides();
        this.axes = new SourceAxis[Math.max(strides.length, 4)];
        for (int k = 0; k < axes.length; k++) {
            axes[k] = k < strides.length ? new SourceAxis(opaque.sourceShape().extent(k), strides[k]) : NO_AXIS;
        }
        this.axis0 = axes[0];
        this.axis1 = axes[1];
        this.axis2 = axes[2];
        this.axis3 = axes[3];
    }

    /** A walker that {@linkplain #follow lists}, for a job of so many positions. */
    static Walker listing(Placed placed, long positions) {
        return new Walker(placed, positions, null, null);
    }

    /** A walker that {@linkplain #move moves}, for a job of so many positions. */
    static Walker moving(Placed placed, long positions, Transfer transfer, Memory memory) {
        return new Walker(placed, positions, transfer, memory);
    }

    @Override
    public void follow(Runs from, int run, Runs to) {
        listed = to;
        lineStep = 1;
        walk(from, run, 0, from.count(run));
    }

    /** Moves the elements of a run, but for the first {@code skipped}, to or from the line at a byte offset. */
    public void move(Runs from, int run, int skipped, int count, long at, long byteStep) {
        lineAt = at;
        lineStep = byteStep;
        walk(from, run, skipped, count);
    }

    private void walk(Runs from, int run, int skipped, int count) {
        seek(from, run, skipped);
        LayoutLoop loop = loop();
        boolean asksForRuns = overrides.runLength() && axis >= 0 && step > 0;
        for (int left = count; left > 0; ) {
            int taken = asksForRuns ? checked(loop, true, left) : 0;
            left -= taken;
            pause = taken > 0 ? SHORTEST_RUN : pause;
            int wanted = asksForRuns ? Math.min(left, pause) : left;
            if (wanted > 0) {
                pause = Math.min(2 * pause, LONGEST_PAUSE);
                int mapped = each(loop, wanted);
                left -= mapped;
                if (mapped < wanted) {
                    takePlainly(loop);
                    left--;
                }
            }
        }
    }

    private void seek(Runs from, int run, int skipped) {
        if (from.isListed(run)) {
            indices = from.list();
            index = from.start(run) + skipped;
            indexStep = 1;
            axis = SCATTERED;
            return;
        }
        long start = from.index(run, skipped);
        if (indices != null || from.stride(run) != indexStep) {
            indices = null;
            aim(from.stride(run));
        } else if (start == index) {
            return;
        }
        index = start;
        RowMajor.position(opaque.shape(), start, position);
    }

    /** Finds the one axis, if any, along which indices move that lie so far apart. */
    private void aim(long stride) {
        indexStep = stride;
        int slowest = 0;
        while (slowest < extents.length && indexStrides[slowest] > Math.abs(stride)) {
            slowest++;
        }
        axis = slowest < extents.length && stride % indexStrides[slowest] == 0 ? slowest : SCATTERED;
        step = axis == SCATTERED ? 0 : stride / indexStrides[axis];
        axis = stride == 1 && axis >= 0 && extents[axis] < SHORTEST_LINE ? COUNTED : axis;
    }

    private LayoutLoop loop() {
        boolean adjacent = (axis < 0 || step == 1) && lineStep == (transfer == null ? 1 : transfer.lineWidth());
        int slot = 2 * (axis - COUNTED) + (adjacent ? 1 : 0);
        LayoutLoop loop = loops[slot];
        if (loop == null) {
            LayoutLoop.Key key = new LayoutLoop.Key(
                    layout.getClass(),
                    extents.length,
                    opaque.sourceShape().rank(),
                    axis,
                    adjacent,
                    isDense,
                    inArrays,
                    transfer);
            loop = LayoutLoop.COPIES.find(key, positions);
            loops[slot] = loop;
        }
        return loop;
    }

    private static @Nullable Object entriesOf(MemorySegment segment, int width) {
        boolean fits = SegmentKinds.hasEntriesOf(segment.getClass(), width) && segment.address() % width == 0;
        return fits ? segment.heapBase().orElse(null) : null;
    }

    /** A loop's own check cannot name the position, so the plain way finds it again. */
    private int checked(LayoutLoop loop, boolean byRuns, int count) {
        try {
            return passed(byRuns ? loop.runs(this, count) : loop.each(this, count));
        } catch (IndexOutOfBoundsException e) {
            for (int k = 0; k < count; k++) {
                opaque.apply(indexAt(k));
            }
            throw e;
        }
    }

    private int each(LayoutLoop loop, int count) {
        if (transfer != null) {
            return checked(loop, false, count);
        }
        int first = listed.reserve(count);
        list = listed.list();
        lineAt = first;
        int mapped = checked(loop, false, count);
        int end = first + mapped;
        int done = first;
        // Until there is a fill, the loop stops at any masked position.
        for (int place = fill == null ? end : first; place < end; place++) {
            if (list[place] == AxisMap.MASKED) {
                listed.addListed(done, place - done);
                done = place + 1;
                while (done < end && list[done] == AxisMap.MASKED) {
                    done++;
                }
                listMasked(done - place);
                place = done;
            }
        }
        listed.addListed(done, end - done);
        return mapped;
    }

    private int passed(int count) {
        index += count * indexStep;
        lineAt += count * lineStep;
        return count;
    }

    /** The index that comes {@code k} after the next. */
    long indexAt(int k) {
        return indices == null ? index + k * indexStep : indices[(int) index + k];
    }

    void listMasked(int count) {
        listed.addMasked(Objects.requireNonNull(fill), count);
    }

    /** Asks the plain way about the position at which a loop stopped, and holds its fill. */
    private void takePlainly(LayoutLoop loop) {
        long source = opaque.apply(indexAt(0));
        if (source == AxisMap.MASKED) {
            hold(opaque.fillAt(indexAt(0)));
            loop.one(this, AxisMap.MASKED);
        } else {
            long element = origin;
            for (int k = axes.length - 1; k >= 0; source /= axes[k--].extent()) {
                element += source % axes[k].extent() * axes[k].stride();
            }
            loop.one(this, element);
        }
        passed(1);
    }

    private void hold(Number met) {
        fill = met;
        if (memory != null && transfer != null && transfer.reads()) {
            MemorySegment element = memory.fills().apply(met);
            int width = transfer.to().width();
            fillLow = Bits.load(element, 0, Math.min(width, Long.BYTES));
            fillHigh = width > Long.BYTES ? Bits.load(element, Long.BYTES, Long.BYTES) : 0;
        }
    }
}
