package dev.weft.views.index;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a copy as nested loops, outermost first, from a source offset to a target offset. With a {@code fill}, the
 * source is masked, and the fill is written in its place.
 */
public record Box(
        long source,
        long target,
        List<Loop> loops,
        @Nullable Number fill) {
    /** Cutting some dozens of boxes at a stage takes about as long as following this many positions through it. */
    private static final int COST_OF_COVER = 1024;

    /**
     * Cuts a copy between two views of one shape into boxes, whose offsets count from the bases of the two maps. What
     * the target masks is left out. Returns null if a map holds a user's layout or more than {@code most} are needed.
     */
    public static @Nullable List<Box> cover(IndexMap source, IndexMap target, int most) {
        DeepStages.charge(source.stages(), COST_OF_COVER);
        DeepStages.charge(target.stages(), COST_OF_COVER);
        long size = source.shape().size();
        List<Box> boxes = size == 0 ? List.of() : List.of(new Box(0, 0, List.of(Loop.of(size, 1, 1)), null));
        boxes = Cutter.through(target.stages(), boxes, most);
        if (boxes == null) {
            return null;
        }
        List<Box> written = new ArrayList<>();
        for (Box box : boxes) {
            if (box.fill == null) {
                written.add(box.swapped());
            }
        }
        return Cutter.through(source.stages(), written, most);
    }

    /** The copy of these strides into a dense target. */
    static Box of(Strided strided) {
        Loop[] loops = new Loop[strided.digits()];
        long dense = 1;
        for (int digit = loops.length - 1; digit >= 0; digit--) {
            loops[digit] = Loop.of(strided.extent(digit), strided.stride(digit), dense);
            dense *= strided.extent(digit);
        }
        return new Box(strided.offset(), 0, List.of(loops), null);
    }

    /** The source side of a box whose loops are even. */
    Strided sourceStrides() {
        long[] extents = new long[loops.size()];
        long[] strides = new long[loops.size()];
        for (int k = 0; k < extents.length; k++) {
            extents[k] = loops.get(k).extent();
            strides[k] = loops.get(k).source().step();
        }
        return Strided.of(source, extents, strides);
    }

    private Box swapped() {
        List<Loop> swapped = new ArrayList<>();
        for (Loop loop : loops) {
            swapped.add(new Loop(loop.extent(), loop.target(), loop.source()));
        }
        return new Box(target, source, swapped, fill);
    }

    /** The number of elements. */
    public long size() {
        long size = 1;
        for (Loop loop : loops) {
            size *= loop.extent();
        }
        return size;
    }

    public Box withLoops(List<Loop> changed) {
        return new Box(source, target, changed, fill);
    }

    /** The part in which one loop runs only {@code count} turns, from turn {@code first} on. */
    public Box part(int loop, long first, long count) {
        Loop cut = loops.get(loop);
        List<Loop> changed = new ArrayList<>(loops);
        changed.set(loop, cut.part(first, count));
        return new Box(source + cut.source().at(first), target + cut.target().at(first), changed, fill);
    }

    /** The same box with an even loop as two: one over blocks, and one inside a block. The block divides its extent. */
    Box split(int loop, long block) {
        List<Loop> changed = new ArrayList<>(loops);
        changed.set(loop, loops.get(loop).part(0, block));
        changed.add(loop, loops.get(loop).blocks(block));
        return withLoops(changed);
    }

    /** The same copy, in the same order, with no loop of one turn and no neighbours that could be one loop. */
    public Box merged() {
        List<Loop> merged = new ArrayList<>();
        for (Loop loop : loops) {
            if (loop.extent() == 1) {
                continue;
            }
            boolean joins = !merged.isEmpty() && merged.getLast().continues(loop);
            merged.add(
                    joins
                            ? new Loop(merged.removeLast().extent() * loop.extent(), loop.source(), loop.target())
                            : loop);
        }
        return withLoops(merged);
    }
}
