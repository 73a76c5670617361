package dev.weft.memory.plan;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;

/**
 * A box in normal form: offsets in bytes, loops in the order of the target, neighbours
 * merged. A copy needs the width of its elements and not their type, so it moves the widest integers that it can.
 */
record Move(Box box, Format from, Format to, Sides sides) {
    private static final List<DType> INTEGERS = List.of(DType.INT8, DType.INT16, DType.INT32, DType.INT64);

    /** From a box that counts elements. */
    static Move of(Box box, Format from, Format to, Sides sides) {
        return of(box, from, from.width(), to, to.width(), sides);
    }

    /** From a box that counts units of so many bytes on each side. */
    static Move of(Box box, Format from, int fromUnit, Format to, int toUnit, Sides sides) {
        List<Loop> loops = new ArrayList<>();
        for (Loop loop : box.loops()) {
            loops.add(new Loop(
                    loop.extent(), loop.source().times(fromUnit), loop.target().times(toUnit)));
        }
        Format in = part(from);
        Format out = part(to);
        loops.add(Loop.of(from.width() / in.width(), in.width(), out.width()));
        Box bytes = new Box(box.source() * fromUnit, box.target() * toUnit, loops, null);
        Sides aligned = sides.forWidths(Math.min(fromUnit, in.width()), Math.min(toUnit, out.width()));
        return normalised(forward(bytes), in, out, aligned);
    }

    /** A complex element moves as its two floats, and any other as itself. */
    static Format part(Format format) {
        return new Format(Conversions.partOf(format.dtype()), format.swapped());
    }

    /** From a box that counts bytes. No loop is reversed, so the move starts where the box does, as a tile must. */
    static Move normalised(Box box, Format from, Format to, Sides sides) {
        Move move = new Move(box.withLoops(sorted(box.loops(), true)).merged(), from, to, sides);
        if (move.converts()) {
            return move;
        }
        long run = move.runBytes();
        boolean widens = run <= Long.BYTES && Long.bitCount(run) == 1 && run > from.width();
        Format raw = Format.nativeOrder(INTEGERS.get(Long.numberOfTrailingZeros(widens ? run : from.width())));
        return new Move(widens ? move.box.withLoops(move.outside(1)) : move.box, raw, raw, sides);
    }

    /** The same box, with its even loops running forward through the target. */
    static Box forward(Box box) {
        long source = box.source();
        long target = box.target();
        List<Loop> loops = new ArrayList<>();
        for (Loop loop : box.loops()) {
            Loop forward = loop;
            if (loop.isEven() && loop.target().step() < 0) {
                source += loop.source().at(loop.extent() - 1);
                target += loop.target().at(loop.extent() - 1);
                forward = loop.reversed();
            }
            loops.add(forward);
        }
        return new Box(source, target, loops, null);
    }

    /** A new list of the loops, with the smallest steps through the source innermost. */
    static List<Loop> inSourceOrder(List<Loop> loops) {
        return sorted(loops, false);
    }

    /** By insertion: there are few, and a cold JVM takes milliseconds to link a comparator. */
    private static List<Loop> sorted(List<Loop> loops, boolean byTarget) {
        List<Loop> sorted = new ArrayList<>();
        for (Loop loop : loops) {
            int place = sorted.size();
            while (place > 0 && pitch(sorted.get(place - 1), byTarget) < pitch(loop, byTarget)) {
                place--;
            }
            sorted.add(place, loop);
        }
        return sorted;
    }

    /** How far apart the turns of a loop lie in the source, at most. */
    static long reach(Loop loop) {
        return loop.source().highest(loop.extent()) - loop.source().lowest(loop.extent());
    }

    /** The finest step of a loop on one side. */
    static long pitch(Loop loop, boolean inTarget) {
        return loop.extent() == 1 ? 0 : (inTarget ? loop.target() : loop.source()).grain();
    }

    Move with(Box changed) {
        return new Move(changed, from, to, sides);
    }

    List<Loop> loops() {
        return box.loops();
    }

    /** The loop so many places from the innermost, or one of a single turn if there is none. */
    Loop inner(int depth) {
        return depth < loops().size() ? loops().get(loops().size() - 1 - depth) : Loop.ONCE;
    }

    /** All but so many of the innermost loops. */
    List<Loop> outside(int count) {
        return loops().subList(0, Math.max(loops().size() - count, 0));
    }

    /** Whether the bits change: a cast, or a change of byte order. */
    boolean converts() {
        return !from.equals(to);
    }

    /** The width of an element of the source. */
    int width() {
        return from.width();
    }

    /** Whether {@link #uncast} is exact, as it is unless a cast writes a field of packed structs. */
    boolean canUncast() {
        for (Loop loop : converts() ? loops() : List.<Loop>of()) {
            long turns = loop.isEven() ? Math.min(loop.extent(), 2) : loop.extent();
            for (long turn = 1; turn < turns; turn++) {
                if (loop.target().at(turn) % to.width() != 0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A distance in the target as it would be without a cast. Where runs were fused, it may be part of an element. */
    long uncast(long targetBytes) {
        return converts() ? targetBytes / to.width() * from.width() : targetBytes;
    }

    long byteSize() {
        return box.size() * Math.max(from.width(), to.width());
    }

    /** Whether the innermost loop writes adjacent elements. */
    boolean writesRuns() {
        return inner(0).target().step() == to.width();
    }

    /** Whether the innermost loop both reads and writes adjacent elements. */
    boolean hasRuns() {
        return writesRuns() && inner(0).source().step() == from.width();
    }

    /** The adjacent source bytes that stay adjacent. */
    long runBytes() {
        return hasRuns() ? inner(0).extent() * width() : width();
    }

    /** How many of the innermost loops write one run of the target together. */
    int adjacentLoops() {
        int count = 0;
        for (long bytes = to.width(); inner(count).target().step() == bytes; count++) {
            bytes *= inner(count).extent();
        }
        return count;
    }

    /** The length of that run. */
    long adjacentBytes() {
        int count = adjacentLoops();
        return count == 0
                ? to.width()
                : inner(count - 1).extent() * inner(count - 1).target().step();
    }
}
